export { buildCheckout } from './checkout.js';
export type { CheckoutRequest } from './checkout.js';
export { excerpt } from './excerpt.js';
export { toContextItem, toWorkingSet } from './items.js';
export { inert, renderLine } from './lines.js';
export type { Annotate, Item } from './lines.js';
export { buildPrompt } from './prompt.js';
export type { Prompt, PromptRequest } from './prompt.js';
export type {
  Checkout,
  CheckoutDetail,
  ContextItem,
  Diagnostics,
  Quality,
  Ref,
  WorkingSet,
} from './result.js';
export { countTokens } from './token-count.js';
