import { tryParseTime } from '@zaxy/eventloom';
import type { Ledger } from '@zaxy/projection';

/** The present. It is never before the log's newest write, even when the clock has stepped back. */
export function presentOf(ledger: Ledger): number {
  return Math.max(Date.now(), tryParseTime(ledger.latestChange()?.timestamp) ?? 0);
}
