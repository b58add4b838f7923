import { excerpt } from '@zaxy/checkout';
import { ZaxyError } from '@zaxy/eventloom';
import type { Hit, Reranker, SearchResult } from '@zaxy/retrieval';
import { blendReranked, contentKey, RERANKED_HITS } from '@zaxy/retrieval/vectors';

/** About 130 tokens. The cross-encoder's time grows with the text. */
const SHOWN_CHARACTERS = 600;
const REMEMBERED_PAIRS = 1000;

/** By the hash of a question and a text: agents often ask the same thing twice running. */
const remembered = new WeakMap<Reranker, Map<string, number>>();

async function logitsOf(reranker: Reranker, query: string, texts: string[]): Promise<number[]> {
  const earlier = remembered.get(reranker);
  const logits = earlier && earlier.size < REMEMBERED_PAIRS ? earlier : new Map<string, number>();
  remembered.set(reranker, logits);
  const keyOf = (text: string): string => contentKey(JSON.stringify([query, text]));
  const unknown = [...new Set(texts)].filter((text) => !logits.has(keyOf(text)));
  const scored = unknown.length > 0 ? await reranker.score(query, unknown) : [];
  if (scored.length !== unknown.length || !scored.every(Number.isFinite)) {
    throw new ZaxyError('model_unavailable', `${reranker.model} did not score each passage.`, {
      remediation: 'RERANKER_MODEL must be a cross-encoder.',
    });
  }
  unknown.forEach((text, at) => logits.set(keyOf(text), scored[at] ?? 0));
  return texts.map((text) => logits.get(keyOf(text)) ?? 0);
}

/** The hits in their new order, once the cross-encoder has read the first of them. */
export async function rerank(
  reranker: Reranker,
  query: string,
  { hits, termWeights }: SearchResult,
): Promise<Hit[]> {
  const texts = hits.slice(0, RERANKED_HITS).map(({ passage: { text, speaker } }) => {
    const shown = excerpt(text, termWeights, SHOWN_CHARACTERS);
    return speaker ? `${speaker}: ${shown}` : shown;
  });
  return blendReranked(hits, await logitsOf(reranker, query, texts));
}
