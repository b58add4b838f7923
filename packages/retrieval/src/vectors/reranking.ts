import type { Hit } from '../contracts.js';

/** Each costs the cross-encoder about 20 ms of CPU. */
export const RERANKED_HITS = 20;
/** What one logit is worth, as a share of the best score. Blending beats the reranker's own order. */
const LOGIT_WEIGHT = 0.06;

/**
 * Blends a cross-encoder's logits, one for each of the first hits, into their scores. The lowest
 * logit adds nothing, so no hit sinks below one that the reranker has not seen.
 */
export function blendReranked(hits: readonly Hit[], logits: readonly number[]): Hit[] {
  const perLogit = LOGIT_WEIGHT * (hits[0]?.score ?? 0);
  const lowest = Math.min(...logits);
  return hits
    .map((hit, at) => {
      const logit = logits[at];
      if (logit === undefined) return hit;
      const reranker = perLogit * (logit - lowest);
      return { ...hit, score: hit.score + reranker, signals: { ...hit.signals, reranker }, logit };
    })
    .sort((a, b) => b.score - a.score);
}
