import type { Hit } from '../contracts.js';

/** Each costs the cross-encoder about 20 ms of CPU. */
export const RERANKED_HITS = 20;
/** What one logit is worth, as a share of the best score. Blending beats the reranker's own order. */
const SCORE_PER_LOGIT = 0.06;
const SUPPORT_PER_LOGIT = 0.06;
/** Passages that do hold the answer often get a negative logit; only below this is it a doubt. */
const NEUTRAL_LOGIT = -5.8;
/** In a project's history much is near the subject, so a paragraph must do better. */
const NEUTRAL_LOGIT_AT_WORK = -1.5;

/**
 * Blends a cross-encoder's logits, one for each of the first hits, into their scores and their
 * support. The lowest logit adds no score, so no hit sinks below one that the reranker has not seen.
 */
export function blendReranked(hits: readonly Hit[], logits: readonly number[]): Hit[] {
  const perLogit = SCORE_PER_LOGIT * (hits[0]?.score ?? 0);
  const [lowest, highest] = [Math.min(...logits), Math.max(...logits)];
  return hits
    .map((hit, at) => {
      const logit = logits[at];
      if (logit === undefined) return hit;
      // What the graph led to answers through a link, which is not in the text that was read.
      const reranker = perLogit * ((hit.lanes.includes('traversal') ? highest : logit) - lowest);
      const neutral = hit.paragraphs ? NEUTRAL_LOGIT_AT_WORK : NEUTRAL_LOGIT;
      const support = hit.support + SUPPORT_PER_LOGIT * (logit - neutral);
      return {
        ...hit,
        score: hit.score + reranker,
        signals: { ...hit.signals, reranker },
        support: Math.min(hit.maxSupport ?? 1, Math.max(0, support)),
      };
    })
    .sort((a, b) => b.score - a.score);
}
