import { stat } from 'node:fs/promises';
import { isAbsolute } from 'node:path';
import { formatCitation, formatTime, toZaxyError } from '@zaxy/eventloom';
import type { Memory, Session, SessionStatus, SessionVerification } from '@zaxy/memory';

export interface Chain extends SessionVerification {
  /** When every hash was last checked. */
  checked_at: string;
  /** False when the log may have changed since then. */
  is_current: boolean;
  /** An event that the dashboard saw and the log now lacks. A chain cut short still verifies. */
  missing_seq: number | null;
}

interface Sight {
  status: SessionStatus;
  /** Undefined for a log in a database, which gives no sign of an edit. */
  file: { inode: bigint; size: bigint; changed: bigint } | undefined;
}

interface Pass extends Sight {
  verification: SessionVerification;
  at: number;
}

/** A pass takes about 20 µs for each event, so passes take about 2% of the time. */
const REST_MS_PER_EVENT = 1;
/** How long a pass speaks for a log in a database. */
const DATABASE_GRACE_MS = 10_000;
const MAX_WATCHES = 64;

async function look(session: Session): Promise<Sight> {
  const status = await session.status();
  const found = isAbsolute(status.path)
    ? await stat(status.path, { bigint: true }).catch(() => undefined)
    : undefined;
  return { status, file: found && { inode: found.ino, size: found.size, changed: found.ctimeNs } };
}

const isSameFile = ({ file: a }: Sight, { file: b }: Sight): boolean =>
  a?.inode === b?.inode && a?.size === b?.size && a?.changed === b?.changed;

/** Whether appends can explain all that differs. An edit may still hide among them. */
function onlyGrew(before: Sight, now: Sight): boolean {
  const [was, is] = [before.status, now.status];
  if (was.integrity_ok !== is.integrity_ok || was.forked !== is.forked) return false;
  if (is.latest_seq <= was.latest_seq && was.latest_hash !== is.latest_hash) return false;
  if (!before.file || !now.file) return before.file === now.file;
  const isLonger = now.file.size > before.file.size && now.file.inode === before.file.inode;
  return (isLonger && is.latest_seq > was.latest_seq) || isSameFile(before, now);
}

async function holds(
  session: Session,
  { latest_seq, latest_hash }: SessionStatus,
): Promise<boolean> {
  if (!latest_hash) return true;
  try {
    await session.resolve(formatCitation(session.id, { seq: latest_seq, hash: latest_hash }));
    return true;
  } catch (error) {
    if (toZaxyError(error).code === 'log_unavailable') throw error;
    return false;
  }
}

/** Keeps one session's verification up to date, without reading a long log at every append. */
export class ChainWatch {
  private pass: Pass | undefined;
  private lastSight: Sight | undefined;
  /** The newest head seen. It stays while the log lacks it. */
  private furthest: SessionStatus | undefined;
  private following: Promise<Chain> | undefined;

  /** Checks every hash now. */
  async verify(session: Session): Promise<SessionVerification> {
    return (await this.check(session, await look(session))).verification;
  }

  /** Checks every hash if that is due. Pages that ask meanwhile share the answer. */
  follow(session: Session): Promise<Chain> {
    return (this.following ??= this.catchUp(session).finally(() => (this.following = undefined)));
  }

  private async check(session: Session, sight: Sight): Promise<Pass> {
    return (this.pass = { ...sight, verification: await session.verify(), at: Date.now() });
  }

  private async catchUp(session: Session): Promise<Chain> {
    const sight = await look(session);
    const { pass: last, lastSight = sight } = this;
    const isUntouched = (pass: Pass): boolean =>
      isSameFile(pass, sight) && pass.status.latest_hash === sight.status.latest_hash;
    const isDue = (pass: Pass): boolean =>
      !(sight.file && isUntouched(pass)) &&
      Date.now() - pass.at >= pass.verification.total_events * REST_MS_PER_EVENT;
    const mayWait = last && onlyGrew(lastSight, sight) && !isDue(last);
    const pass = mayWait ? last : await this.check(session, sight);
    this.lastSight = sight;

    const missing = this.furthest && !(await holds(session, this.furthest)) && this.furthest;
    if (!missing) this.furthest = sight.status;
    return {
      ...pass.verification,
      checked_at: formatTime(pass.at),
      is_current: isUntouched(pass) && (!!sight.file || Date.now() - pass.at < DATABASE_GRACE_MS),
      missing_seq: missing ? missing.latest_seq : null,
    };
  }
}

const WATCHES = new WeakMap<Memory, Map<string, ChainWatch>>();

export function watchOf(memory: Memory, sessionId: string): ChainWatch {
  const watches = WATCHES.get(memory) ?? new Map<string, ChainWatch>();
  const watch = watches.get(sessionId) ?? new ChainWatch();
  // A caller may name any number of sessions, so only those used last are kept.
  watches.delete(sessionId);
  WATCHES.set(memory, new Map([...watches].slice(1 - MAX_WATCHES)).set(sessionId, watch));
  return watch;
}
