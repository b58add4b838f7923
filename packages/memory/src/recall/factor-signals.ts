import { FACTOR_NAMES } from '@zaxy/retrieval/internal';

/** The signals of a `score_explanation` that multiply the score. The others add to it. */
export const FACTOR_SIGNALS: readonly string[] = FACTOR_NAMES;
