import type { WatcherStatus } from '@zaxy/agents';
import { tryParseTime, type LogEvent } from '@zaxy/eventloom';
import type { Ledger } from '@zaxy/projection';
import type { SessionContext } from '../context/context.js';
import { eventsAt } from '../history/entry.js';

/** Only a hook records these. */
const HOOKED = [
  ...['hook.session_started', 'hook.resumed', 'hook.stop'],
  ...['hook.precompact', 'hook.checkpoint'],
];
/** An import records these too. */
const WORK = ['transcript.turn', 'command.completed', 'file.edit.applied', 'tool.call.completed'];
/** A hook or the watcher stores an event within this long of its happening. */
const PROMPTLY_MS = 120_000;
/** Without a sign of either, as when the watcher was stopped, only this speed rules an import out. */
const AT_ONCE_MS = 3000;

/** `isFollowed` says that a hook or the watcher reads transcripts here. */
function isLiveWork({ timestamp, payload }: LogEvent, isFollowed: boolean): boolean {
  const delay = (tryParseTime(timestamp) ?? NaN) - (tryParseTime(payload.observed_at) ?? NaN);
  const isFromTranscript = payload.record_id !== undefined && payload.provisional !== true;
  return isFromTranscript
    ? delay <= (isFollowed ? PROMPTLY_MS : AT_ONCE_MS)
    : !(delay > PROMPTLY_MS);
}

/** When work was recorded as it happened: not by an import, a sync or a clone. The latest is among them. */
export async function captureTimes(
  context: SessionContext,
  ledger: Ledger,
  watcher: WatcherStatus,
): Promise<(string | null)[]> {
  const newestOwn = (types: string[]): { seq: number; timestamp: string }[] =>
    types
      .flatMap((type) => ledger.latest(type) ?? [])
      .filter(({ seq }) => !ledger.replicaOf(seq) && !ledger.untrusted(seq));
  const hooked = newestOwn(HOOKED);
  const isWatched =
    watcher.recorded > 0 && context.id === context.services.settings.defaultSession();
  // An erasure takes the fields that tell an import apart.
  const seqs = newestOwn(WORK).flatMap(({ seq }) => (ledger.wasErased(seq) ? [] : seq));
  const work = (await eventsAt(context, ledger, seqs)).filter((event) =>
    isLiveWork(event, isWatched || hooked.length > 0),
  );
  // A later import may hide the watcher's events, which are no older than its start.
  const since = isWatched ? watcher.started_at : null;
  return [since, ...[...hooked, ...work].map(({ timestamp }) => timestamp)];
}
