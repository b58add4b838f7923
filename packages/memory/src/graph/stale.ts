import type { Ledger } from '@zaxy/projection';
import type { SessionContext } from '../context/context.js';
import { eventsAt } from '../history/entry.js';
import { staleMarks } from '../history/file-hashes.js';

/** Those of the facts whose files have since changed or gone. */
export async function staleAmong(
  context: SessionContext,
  ledger: Ledger,
  facts: readonly { seq: number }[],
): Promise<Set<number>> {
  const marksOf = staleMarks(context.services);
  const seqs = facts.map(({ seq }) => seq);
  const events = await eventsAt(context, ledger, seqs);
  return new Set(events.filter((event) => marksOf({ event }).length > 0).map(({ seq }) => seq));
}
