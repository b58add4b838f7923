// For Zaxy's own packages. Any release may change or remove these.
export { checkoutOf } from '../checkout.js';
export type { PlacedHit } from '../items.js';
export { citationOf, lineOf } from '../lines.js';
export type { FromProject, LineContext } from '../lines.js';
export { readable } from '../readable.js';
export { ANSWER_FROM } from '../verdict.js';
