import { existsSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { FileLog, formatCitation, lockFile, messageOf, systemCodeOf } from '@zaxy/eventloom';
import { ZaxyError, type HeldLock } from '@zaxy/eventloom';
import { scopeOf } from '@zaxy/projection';
import { knownDamage } from '@zaxy/segments';
import { gitBackupPathOf, indexPathOf, type Rewritten } from '@zaxy/workspace';
import type { SessionContext } from '../context/context.js';
import { cleanUp } from '../erasure/clean-up.js';
import { forget, MAX_CITATIONS } from '../erasure/forget.js';
import { conflictedCopies, replacedVersions, sessionNamedBy } from '../history/copies.js';
import { summaryOf } from '../history/entry.js';
import { describeLosses, erasedTwins } from './erased-elsewhere.js';
import { Histories } from './histories.js';
import { gather, parsed, type Sealed } from './lines.js';
import { rejoin, type Chain } from './rejoin.js';
import { rewriteLog } from './rewrite.js';

export interface RepairOptions {
  /** Only say what would change. */
  preview?: boolean;
}

export interface RejoinedEvent {
  /** As it reads after the repair. */
  citation: string;
  /** Which still resolves. Null when it is unchanged. */
  former_citation: string | null;
  timestamp: string;
  type: string;
  summary: string;
  /** The copy that it comes from. Null when the log has it. */
  from: string | null;
}

export interface Repaired {
  session_id: string;
  status: 'repaired' | 'preview' | 'nothing_to_repair';
  /** In the rejoined log. */
  total_events: number;
  /** How many events only a copy had. */
  recovered: number;
  /** How many get another number or hash. */
  renumbered: number;
  /** The first 200 of both kinds. */
  events: RejoinedEvent[];
  /** The files that are taken in, and then deleted. */
  copies: string[];
  warnings: string[];
}

interface Outcome extends Omit<Repaired, 'session_id' | 'status'> {
  /** The citations of events that repeat an erased record. */
  twins: string[];
}

const MAX_LISTED = 200;
const NOTHING = { total_events: 0, recovered: 0, renumbered: 0, events: [], copies: [] };

/** As the log has the event, or else as a copy does. */
function formerSeal(seals: readonly Sealed[], location: string): Sealed {
  const first = seals[0] as Sealed;
  return seals.find(({ path }) => path === location) ?? first;
}

function* rewrittenBy({ lines, places }: Chain, location: string): Generator<Rewritten> {
  for (const [{ seals }, place] of places) {
    const former = formerSeal(seals, location);
    yield [parsed(former, former.spellings[0] as Buffer), parsed(place, place.line)];
  }
  for (const [at, line] of lines.slice(places.size).entries())
    yield [undefined, parsed({ seq: places.size + at + 1 }, line)];
}

function changesIn(
  { id, log }: SessionContext,
  { lines, places }: Chain,
): Omit<Outcome, 'copies' | 'warnings' | 'twins'> {
  const changes = { ...NOTHING, total_events: lines.length, events: [] as RejoinedEvent[] };
  for (const [{ seals }, place] of places) {
    const former = formerSeal(seals, log.location);
    const [isRecovered, isMoved] = [former.path !== log.location, former.hash !== place.hash];
    changes.recovered += Number(isRecovered);
    changes.renumbered += Number(isMoved);
    if (!(isRecovered || isMoved) || changes.events.length === MAX_LISTED) continue;
    const event = parsed(place, place.line);
    changes.events.push({
      citation: formatCitation(id, place),
      former_citation: isMoved ? formatCitation(id, former) : null,
      timestamp: event.timestamp,
      type: event.type,
      summary: summaryOf(event),
      from: isRecovered ? former.path : null,
    });
  }
  return changes;
}

/** A copy whose name suits a session may have been opened as one. */
function removeCopy({ services: { settings } }: SessionContext, path: string): void {
  const [session, backups] = [sessionNamedBy(path), gitBackupPathOf(settings.eventloomPath)];
  if (session && backups) rmSync(join(backups, basename(path)), { force: true });
  if (session) rmSync(indexPathOf(settings, session), { force: true, recursive: true });
  rmSync(path, { force: true });
}

function rejoinFiles(
  context: SessionContext,
  copies: string[],
  lock?: HeldLock,
): Outcome | undefined {
  const { location } = context.log;
  const { events, isForked, torn } = gather([location, ...copies]);
  const histories = new Histories(events);
  if (!isForked && copies.length === 0) {
    const [missing] = histories.gaps();
    if (!missing) return undefined;
    throw new ZaxyError('log_damaged', `${location} is not forked, but it lacks ${missing}.`, {
      remediation: 'Put a backup that has it beside the log, and run `zaxy repair` again.',
    });
  }
  const chain = rejoin(histories, context.id);
  if (lock) {
    const { origins } = context.trust;
    const rewrite = (): void => {
      rewriteLog(lock, location, chain.lines);
    };
    if (origins) origins.rewriting(copies, rewrittenBy(chain, location), rewrite);
    else rewrite();
    for (const path of copies) removeCopy(context, path);
  }
  const twins = erasedTwins(chain);
  const warnings = [
    ...(lock ? [] : describeLosses(chain, twins)),
    ...torn.map((path) => `${path} ends in an interrupted write, which is left out.`),
    ...histories.gaps().map((name) => `No file has ${name}, so the log goes on without it.`),
  ];
  const citations = twins.map((event) => formatCitation(context.id, event));
  return { ...changesIn(context, chain), copies, warnings, twins: citations };
}

async function underLock(
  context: SessionContext,
  copies: string[],
  preview: boolean,
): Promise<Outcome | undefined> {
  const { location } = context.log;
  try {
    const lock = await lockFile(location, preview ? 'shared' : 'exclusive');
    try {
      return rejoinFiles(context, copies, preview ? undefined : lock);
    } finally {
      lock.release();
    }
  } catch (error) {
    if (error instanceof ZaxyError || !systemCodeOf(error)) throw error;
    throw new ZaxyError('write_failed', `Cannot repair ${location}: ${messageOf(error)}`, {
      remediation: 'No event was lost. Free disk space or fix permissions, then repair again.',
      cause: error,
    });
  }
}

/** Rejoins a log that a merge or a file-sync tool has forked. A log in a database cannot fork. */
export async function repair(
  context: SessionContext,
  { preview = false }: RepairOptions = {},
): Promise<Repaired> {
  const { id, log, index, services } = context;
  const scope = await scopeOf(log);
  const isFile = log instanceof FileLog && existsSync(log.location);
  const copies = isFile ? [...(await conflictedCopies(context)), ...replacedVersions(context)] : [];
  const rejoined = isFile && (await underLock(context, copies, preview));
  if (!rejoined) {
    // Someone may have mended the file by hand.
    const wasForked = await context.read(({ map }) => knownDamage(map).some((each) => each.forked));
    if (wasForked) await index.rebuild();
    return {
      session_id: id,
      status: 'nothing_to_repair',
      ...NOTHING,
      warnings: context.takeNotices(),
    };
  }
  const { twins, ...outcome } = rejoined;
  // What was noticed on the way is the damage that this mends.
  context.takeNotices();
  if (preview) return { session_id: id, status: 'preview', ...outcome };

  const head = await log.head();
  index.witness(head ? [head] : []);
  await index.rebuild();
  // The other branch may have erased something.
  for (let at = 0; at < twins.length; at += MAX_CITATIONS)
    await forget(context, { citations: twins.slice(at, at + MAX_CITATIONS) });
  const erased = new Set(twins);
  for (const event of outcome.events) if (erased.has(event.citation)) event.summary = '';
  const warnings = [...outcome.warnings, ...(await cleanUp(context))];
  // A graph is kept under its log's first event.
  if (scope && (await scopeOf(log))?.id !== scope.id)
    await (await services.backend.open())?.reset(scope, { scrub: true });
  context.followInBackground();
  return {
    session_id: id,
    status: 'repaired',
    ...outcome,
    warnings: [...warnings, ...context.takeNotices()],
  };
}
