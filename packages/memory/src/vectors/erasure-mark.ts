import { ERASURE_EVENT } from '@zaxy/eventloom';
import type { Ledger } from '@zaxy/projection';

/** Names the log's newest erasure. Empty when there is none. */
export function erasureMark(ledger: Ledger): string {
  const newest = ledger.latest(ERASURE_EVENT);
  return newest ? `${newest.seq} ${newest.timestamp}` : '';
}
