const ABOUT_THE_PAST =
  /^\W*(?:\w+,? )?(?:(?:why|when) (?:did|was|were) (?!you\b|it\b|th(?:is|at)\b)|who (?:\w+ed|wrote|made)\b|(?:which|what) commits?\b|what changed\b)|\bhistory of\b/i;
const ASKS_WHY = /^\W*(?:\w+,? )?why\b/i;
/** A path or an identifier. */
const NAMES_CODE = /\w[./_]\w|[a-z][A-Z]/;
const TELLS_OF_TROUBLE = /\b(?:fail\w*|crash\w*|broken|errors?)\b/i;

/**
 * Whether a prompt asks how the project came to be as it is. In a long history some commit matches
 * any task, and any "Why is the test slow?".
 */
export function asksForHistory(prompt: string): boolean {
  if (TELLS_OF_TROUBLE.test(prompt)) return false;
  return ABOUT_THE_PAST.test(prompt) || (ASKS_WHY.test(prompt) && NAMES_CODE.test(prompt));
}
