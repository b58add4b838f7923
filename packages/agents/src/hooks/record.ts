import { maskSecrets, systemCodeOf, ZaxyError } from '@zaxy/eventloom';
import type { EventDraft, EventLog, FileLock, LogEvent } from '@zaxy/eventloom';
import { PAIRING_EVENT, spokenText } from '@zaxy/projection';
import { LogWriter } from '@zaxy/segments/internal';
import {
  assertUsableSession,
  indexPathOf,
  lockRecording,
  openLogs,
  type Settings,
} from '@zaxy/workspace';
import { leaveWarning } from '../base/left-warning.js';
import { pairingDraft, storedText } from '../base/pairing-event.js';

export interface HookLog {
  log: EventLog;
  writer: LogWriter;
  indexPath: string;
}

/** A watcher is at most a few events ahead of a hook. Reading them is far cheaper than the index. */
const RECENT_EVENTS = 64;
const LOCK_WAIT_MS = 1000;

export async function openHookLog(
  settings: Settings,
  warn: (message: string) => void,
  fail: (error: ZaxyError) => void,
): Promise<HookLog> {
  const session = settings.defaultSession();
  assertUsableSession(session);
  const log = (await openLogs(settings, warn)).open(session);
  const indexPath = indexPathOf(settings, session);
  const onCutShort = (message: string): void => {
    warn(message);
    leaveWarning(indexPath, message);
    const remediation = 'Unless you did that yourself, restore the log from a backup.';
    fail(new ZaxyError('log_damaged', message, { remediation }));
  };
  return { log, indexPath, writer: new LogWriter(log, indexPath, onCutShort) };
}

export async function recentEvents(log: EventLog): Promise<LogEvent[]> {
  const head = await log.head();
  const events: LogEvent[] = [];
  if (!head) return events;
  const from = { seq: Math.max(1, head.seq - RECENT_EVENTS + 1) };
  // A damaged line must not stop the recording; `zaxy doctor` reports it.
  for await (const event of log.read({ from, onDamage: () => undefined })) events.push(event);
  return events;
}

/** The conversation's turns from its transcript that no hook has seen or passed yet. */
function turnsAhead(recent: readonly LogEvent[], conversation: unknown): LogEvent[] {
  const paired = new Set(
    recent.flatMap(({ type, payload }) => (type === PAIRING_EVENT ? payload.seqs : [])),
  );
  const own = recent.filter(({ payload }) => payload.conversation === conversation);
  const reached = own.findLastIndex(
    ({ seq, type, payload }) =>
      payload.provisional === true ||
      paired.has(seq) ||
      (type === 'hook.resumed' && payload.reason === 'resume'),
  );
  return own.slice(reached + 1);
}

function unseen(drafts: readonly EventDraft[], recent: readonly LogEvent[]): EventDraft[] {
  const known = new Set(recent.map(({ payload }) => payload.record_id));
  return drafts.flatMap((draft) => {
    const { record_id: id, provisional, conversation } = draft.payload;
    if (known.has(maskSecrets(String(id)))) return [];
    if (!provisional) return draft;
    const text = storedText(draft);
    const stored = turnsAhead(recent, conversation).find(
      (event) =>
        event.type === draft.type && event.actor === draft.actor && spokenText(event) === text,
    );
    return stored ? pairingDraft([stored.seq], []) : draft;
  });
}

/**
 * Behind a long import, or where the index's folder is barred, a record stored twice is better than
 * one lost: it is shown once.
 */
function withoutLock(error: unknown): undefined {
  if (error instanceof ZaxyError ? error.code === 'lock_timeout' : systemCodeOf(error)) return;
  throw error;
}

/** Appends what a hook saw, less what the transcript delivered first. It opens no index. `recent` came before. */
export async function recordFromHook(
  settings: Settings,
  { log, writer }: HookLog,
  drafts: readonly EventDraft[],
): Promise<{ recent: LogEvent[]; recorded: LogEvent[] }> {
  const lock: FileLock | undefined = await lockRecording(settings, log.session, LOCK_WAIT_MS).catch(
    withoutLock,
  );
  try {
    const recent = await recentEvents(log);
    return { recent, recorded: await writer.append(unseen(drafts, recent)) };
  } finally {
    lock?.release();
  }
}
