import { parseCitation, ZaxyError, type LogEvent } from '@zaxy/eventloom';
import type { SessionContext } from '../context/context.js';

/** The event that a citation names, in either form. It never reaches into another session. */
export async function resolveCitation(
  { log, id }: SessionContext,
  text: string,
): Promise<LogEvent> {
  const { session = id, seq, hashPrefix } = parseCitation(text);
  if (session !== id) {
    throw new ZaxyError('not_found', `${text} belongs to the session ${session}, not to ${id}.`, {
      remediation: `Use the session ${session}.`,
    });
  }
  const [event] = await log.get([{ seq }]);
  if (event?.hash.startsWith(hashPrefix)) return event;
  throw new ZaxyError('not_found', `The session ${id} has no event ${text}.`, {
    remediation: 'Copy the citation from a checkout or from `zaxy memory log`.',
  });
}
