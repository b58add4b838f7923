import type { Reader } from './reader.js';
import { SETTLED, type Settled } from './tables.js';

/** The lessons that the user has accepted or dismissed. */
export function settledLessons(reader: Reader): Settled[] {
  return reader.newest(SETTLED, Infinity);
}
