import { PARAGRAPH_FACTORS } from './paragraph-signals.js';
import { FACTORS } from './signals.js';

/** Every signal that multiplies a score. The others add to it. */
export const FACTOR_NAMES: readonly string[] = [
  ...Object.keys(FACTORS),
  ...Object.keys(PARAGRAPH_FACTORS),
  'repeat',
  'later',
  'retired',
];
