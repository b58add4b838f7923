import { parseCitation, tryParseCitation, ZaxyError } from '@zaxy/eventloom';
import type { Citation, LogEvent } from '@zaxy/eventloom';
import type { SessionContext } from '../context/context.js';
import { MOVES } from '../context/history-indexer.js';

async function eventAt({ log }: SessionContext, cited: Citation): Promise<LogEvent | undefined> {
  const [event] = await log.get([{ seq: cited.seq }]);
  return event?.hash.startsWith(cited.hashPrefix) ? event : undefined;
}

/** The cited event, also when a repair has since given it another number and hash. */
export async function findCited(
  context: SessionContext,
  cited: Citation,
): Promise<LogEvent | undefined> {
  const event = await eventAt(context, cited);
  if (event || !cited.hashPrefix) return event;
  const moves = await context.read(({ map }) => MOVES.all(map, cited.seq));
  const [, current = ''] =
    moves.findLast(([former]) => {
      const hash = tryParseCitation(former)?.hashPrefix;
      return hash?.startsWith(cited.hashPrefix.slice(0, hash.length));
    }) ?? [];
  const moved = tryParseCitation(current);
  return moved && eventAt(context, moved);
}

/** The event that a citation names, in either form. It never reaches into another session. */
export async function resolveCitation(context: SessionContext, text: string): Promise<LogEvent> {
  const { id } = context;
  const { session = id, ...cited } = parseCitation(text);
  if (session !== id) {
    throw new ZaxyError('not_found', `${text} belongs to the session ${session}, not to ${id}.`, {
      remediation: `Use the session ${session}.`,
    });
  }
  const event = await findCited(context, cited);
  if (event) return event;
  throw new ZaxyError('not_found', `The session ${id} has no event ${text}.`, {
    remediation: 'Copy the citation from a checkout or from `zaxy memory log`.',
  });
}
