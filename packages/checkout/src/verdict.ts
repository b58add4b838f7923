import type { Hit } from '@zaxy/retrieval';
import type { Quality } from './result.js';

/** Support (see `Hit`) at which memory most likely holds the answer, and most likely does not. */
export const ANSWER_FROM = 0.6;
const ASK_BELOW = 0.5;
const JUDGED_HITS = 5;

/** Judges by how well the best evidence shown matches the question, never by how much there is. */
export function judge(shown: readonly Hit[], query: string): Quality {
  const support = Math.max(0, ...shown.slice(0, JUDGED_HITS).map((hit) => hit.support));
  const confidence = Math.round(support * 100) / 100;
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
    const required_action = {
      type: 'memory_checkout',
      tool: 'memory_checkout',
      query,
      reason,
    } as const;
    return { answerability: 'refresh_recommended', confidence, reasons, required_action };
  }
  const reason = 'Memory does not seem to hold this. Ask the user or look at the source.';
  return {
    answerability: 'ask_user',
    confidence,
    reasons,
    required_action: { type: 'ask_user', reason },
  };
}
