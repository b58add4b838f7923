import type { Hit } from '@zaxy/retrieval';
import type { Quality } from './result.js';

/** Support (see `Hit`) at which memory most likely holds the answer, and most likely does not. */
export const ANSWER_FROM = 0.6;
const ASK_BELOW = 0.5;
export const JUDGED_HITS = 5;

function supportOf(hits: readonly Hit[]): number {
  return Math.max(0, ...hits.slice(0, JUDGED_HITS).map((hit) => hit.support));
}

/**
 * Judges by how well the best evidence shown matches the question, never by how much there is.
 * `unshown` are the leading hits for which there was no room.
 */
export function judge(shown: readonly Hit[], query: string, unshown: readonly Hit[]): Quality {
  const support = supportOf(shown);
  const confidence = Math.round(support * 100) / 100;
  const again = (reason: string): Omit<Quality, 'reasons'> => ({
    answerability: 'refresh_recommended',
    confidence,
    required_action: { type: 'memory_checkout', tool: 'memory_checkout', query, reason },
  });
  const missed = supportOf(unshown);
  if (support < ANSWER_FROM && missed >= ASK_BELOW && missed > support) {
    const reasons = [`A ${Math.round(missed * 100)}% match did not fit the budget.`];
    const reason = 'The best evidence did not fit the budget. Ask again with more tokens.';
    return { ...again(reason), reasons };
  }
  const reasons = [
    shown.length === 0
      ? 'Nothing current matches.'
      : `The best evidence is a ${Math.round(support * 100)}% match for the question.`,
  ];
  if (support >= ANSWER_FROM) {
    return { answerability: 'answer_from_memory', confidence, reasons, required_action: null };
  }
  if (support >= ASK_BELOW) {
    const reason = 'The match is partial. Check the evidence, or ask again in other words.';
    return { ...again(reason), reasons };
  }
  const reason = 'Memory does not seem to hold this. Ask the user or look at the source.';
  return {
    answerability: 'ask_user',
    confidence,
    reasons,
    required_action: { type: 'ask_user', reason },
  };
}
