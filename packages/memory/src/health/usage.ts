import { lastFailure, watcherStatus, type HookFailure, type WatcherStatus } from '@zaxy/agents';
import { formatTime, tryParseTime } from '@zaxy/eventloom';
import type { SessionContext } from '../context/context.js';
import { captureTimes } from './last-capture.js';
import { unusedPythonSession } from './python-session.js';

export interface Usage {
  session_id: string;
  /** When each was last recorded; null for never. An import or a sync is no capture. */
  last_capture: string | null;
  last_bootstrap: string | null;
  last_checkout: string | null;
  last_feedback: string | null;
  last_hook_failure: HookFailure | null;
  watcher: WatcherStatus;
  warnings: { code: string; message: string; fix: string }[];
}

const NO_WATCHER: WatcherStatus = {
  running: false,
  interrupted: false,
  pid: null,
  started_at: null,
  recorded: 0,
  error: null,
};
const MINUTE = 60_000;
const STALE_READ_MS = 120 * MINUTE;
const STALE_CAPTURE_MS = 7 * 24 * 60 * MINUTE;
const RECENT_FAILURE_MS = 24 * 60 * MINUTE;

/** Fixed words only, since a model reads them too. */
function warningsOf(found: Omit<Usage, 'warnings'>, now: number): Usage['warnings'] {
  const ageOf = (time: string | null | undefined): number =>
    now - (tryParseTime(time) ?? -Infinity);
  const captureAge = ageOf(found.last_capture);
  const readAge = Math.min(ageOf(found.last_bootstrap), ageOf(found.last_checkout));
  const connect = 'Start a new conversation with an agent that `zaxy init` has connected.';
  const read = 'Call memory_checkout, or run `zaxy memory checkout "What did we do last?"`.';
  const { interrupted, error } = found.watcher;
  const candidates: [applies: boolean, code: string, message: string, fix: string][] = [
    [captureAge === Infinity, 'never_captured', 'No work has been captured yet.', connect],
    [
      captureAge < Infinity && captureAge > STALE_CAPTURE_MS,
      'stale_capture',
      'Capture is stale: nothing has been recorded for over a week.',
      connect,
    ],
    [readAge === Infinity, 'never_used', 'Memory has never been used.', read],
    [
      readAge < Infinity && readAge > STALE_READ_MS,
      'stale_checkout',
      'The last checkout is stale: it is over two hours old.',
      read,
    ],
    [
      ageOf(found.last_hook_failure?.at) < RECENT_FAILURE_MS,
      'hook_failed',
      'A hook failed in the last day.',
      '`zaxy doctor` says why.',
    ],
    [interrupted, 'watcher_ended', 'The watcher has ended.', 'Run `zaxy capture start`.'],
    [
      error !== null,
      'watcher_failed',
      'The watcher is failing.',
      '`zaxy capture status` says why.',
    ],
  ];
  return candidates.flatMap(([applies, code, message, fix]) =>
    applies ? { code, message, fix } : [],
  );
}

function latestOf(times: readonly unknown[]): string | null {
  const all = times.flatMap((time) => tryParseTime(time) ?? []);
  return all.length > 0 ? formatTime(Math.max(...all)) : null;
}

export async function usage(context: SessionContext): Promise<Usage> {
  const { settings, remote } = context.services;
  // It and the last failure are the machine's own, and may speak of any session.
  const watcher = remote ? NO_WATCHER : watcherStatus(settings);
  const times = await context.read(async (ledger) => {
    const last = (...types: string[]): string | null =>
      latestOf(types.map((type) => ledger.latest(type)?.timestamp));
    return {
      last_capture: latestOf(await captureTimes(context, ledger, watcher)),
      last_bootstrap: last('memory.bootstrap.shown'),
      last_checkout: last('memory.checkout.completed'),
      last_feedback: last('memory.reinforced', 'memory.feedback'),
    };
  });
  const found = {
    session_id: context.id,
    ...times,
    last_hook_failure: remote ? null : (lastFailure(settings) ?? null),
    watcher,
  };
  const warnings = warningsOf(found, Date.now());
  const unused = unusedPythonSession(context);
  if (unused) warnings.push({ code: 'unused_session', ...unused });
  const cloned = context.trust.warning();
  if (cloned) warnings.push({ code: 'cloned_log', ...cloned });
  return { ...found, warnings };
}
