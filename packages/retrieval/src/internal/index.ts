// For Zaxy's own packages. Any release may change or remove these.
export type { Paragraph } from '../contracts.js';
export { FACTOR_NAMES } from '../ranking/factor-names.js';
