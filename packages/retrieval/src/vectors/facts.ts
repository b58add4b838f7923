import { ROLE_CODES } from '../passages/columns.js';
import type { PassageTable } from '../passages/table.js';

/** Whether the event's passage was recorded on purpose, as a decision or a note is. */
export function isStatedFact(table: PassageTable, seq: number): boolean {
  return table.columns.role[seq] === ROLE_CODES.fact;
}
