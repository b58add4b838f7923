import type { Reader } from './reader.js';
import { SCRIPTED } from './tables.js';

/**
 * Whether a script held the event's conversation. Apps that people work in start the client as a
 * script does, so a conversation that goes on to a second prompt is taken for a person's.
 */
export function isScripted({ table, ledger }: Reader, seq: number): boolean {
  if (!SCRIPTED.has(ledger.map, table.columns.conversation[seq] ?? 0)) return false;
  const [exchange = 0, { previous, next }] = [table.exchangeOf[seq], table.exchanges];
  return !previous[exchange] && !next[exchange];
}
