import { verifyLog, ZaxyError } from '@zaxy/eventloom';
import { scopeOf } from '@zaxy/projection';
import type { Progress } from '../base/progress.js';
import type { SessionContext } from '../context/context.js';
import { graphStatus, type GraphStatus } from './status.js';

export interface ReprojectOptions {
  /** Throw the session's derived data away first. */
  reset?: boolean;
  onProgress?: Progress;
}

export interface Reprojected {
  session_id: string;
  events: number;
  graph: GraphStatus;
}

/** Brings the local index and the store up to a log that verifies. */
export async function reproject(
  context: SessionContext,
  { reset, onProgress }: ReprojectOptions = {},
): Promise<Reprojected> {
  const {
    ok,
    total_events: events,
    broken_at_seq: seq,
    broken_reason: reason,
    forked,
  } = await verifyLog(context.log);
  if (!ok) {
    throw new ZaxyError(
      'log_damaged',
      `The log's hash chain is broken at event ${seq ?? 0}: ${reason ?? ''}.`,
      {
        remediation: forked
          ? 'Run `zaxy repair`.'
          : 'Restore the log from a backup, or fix that line, then try again.',
      },
    );
  }
  const [store, scope] = [await context.services.backend.open(), await scopeOf(context.log)];
  if (reset && scope) {
    await context.index.rebuild();
    await store?.reset(scope);
  }
  await context.projector.level(onProgress);
  return { session_id: context.id, events, graph: await graphStatus(context) };
}

export async function dropGraph({ services, log }: SessionContext): Promise<void> {
  const scope = await scopeOf(log);
  if (scope) await (await services.backend.open())?.reset(scope);
}
