import { FileLog, setAsideFiles, verifyLog, type Verification } from '@zaxy/eventloom';
import type { SessionContext } from '../context/context.js';
import { conflictedCopies } from './copies.js';

export interface SessionVerification extends Verification {
  session_id: string;
  /** Whether an interrupted write is still at the end of the file. */
  torn_tail: boolean;
  /** The files that keep earlier torn lines. */
  set_aside: string[];
  /** Whether the log holds two histories, or one lies beside it. `zaxy repair` rejoins them. */
  forked: boolean;
  conflicted_copies: string[];
}

export async function verify(context: SessionContext): Promise<SessionVerification> {
  const { log, id, services } = context;
  // A chain whose end was cut off is still a whole chain.
  await context.index.checkWitness();
  const [chain, copies] = [await verifyLog(log), await conflictedCopies(context)];
  const beside = copies.length > 0 ? 'it is forked: a conflicted copy lies beside it' : null;
  return {
    session_id: id,
    ...chain,
    ok: chain.ok && !beside,
    broken_reason: chain.broken_reason ?? beside,
    forked: chain.forked ?? beside !== null,
    conflicted_copies: copies,
    torn_tail: log instanceof FileLog && (await log.hasTornTail()),
    set_aside: setAsideFiles(services.settings.eventloomPath, id),
  };
}
