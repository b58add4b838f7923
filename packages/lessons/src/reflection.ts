import type { Reader } from './base/reader.js';
import { HUMAN_TURNS, REFLECTIONS } from './base/tables.js';

/** In the order of the log. */
export function humanTurns(reader: Reader): number[] {
  const bytes = Uint8Array.from(reader.ledger.map.get(HUMAN_TURNS));
  return [...new Uint32Array(bytes.buffer)].filter((seq) => reader.counts(seq));
}

/** Compares events by when they happened. An import may bring old ones late. */
export function inTime({ table: { columns } }: Reader): (a: number, b: number) => number {
  return (a, b) => (columns.time[a] ?? 0) - (columns.time[b] ?? 0) || a - b;
}

/** The human turns that no reflection has covered, in the order of the log. */
export function awaitingReflection(reader: Reader): number[] {
  const [pages, compare] = [reader.newest(REFLECTIONS, Infinity), inTime(reader)];
  return humanTurns(reader).filter(
    (seq) => !pages.some(({ last, upTo }) => seq <= upTo && compare(seq, last) <= 0),
  );
}
