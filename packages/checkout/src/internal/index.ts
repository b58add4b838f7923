// For Zaxy's own packages. Any release may change or remove these.
export { checkoutOf } from '../checkout.js';
export { lineOf } from '../lines.js';
export type { LineContext } from '../lines.js';
export { readable } from '../readable.js';
export { ANSWER_FROM } from '../verdict.js';
