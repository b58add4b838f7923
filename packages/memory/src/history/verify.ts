import { FileLog, setAsideFiles, verifyLog, type Verification } from '@zaxy/eventloom';
import type { SessionContext } from '../context/context.js';

export interface SessionVerification extends Verification {
  session_id: string;
  /** Whether an interrupted write is still at the end of the file. */
  torn_tail: boolean;
  /** The files that keep earlier torn lines. */
  set_aside: string[];
}

export async function verify(context: SessionContext): Promise<SessionVerification> {
  const { log, id, services } = context;
  // A chain whose end was cut off is still a whole chain.
  await context.index.checkWitness();
  return {
    session_id: id,
    ...(await verifyLog(log)),
    torn_tail: log instanceof FileLog && (await log.hasTornTail()),
    set_aside: setAsideFiles(services.settings.eventloomPath, id),
  };
}
