import type { Hit } from '@zaxy/retrieval';
import type { Paragraph } from '@zaxy/retrieval/internal';
import type { Item } from './lines.js';
import { ANSWER_FROM } from './verdict.js';

/** Something that the prompt may show: one paragraph of a hit, or else an excerpt of it. */
export interface Candidate {
  hit: Hit;
  paragraph?: Paragraph;
  score: number;
}

/** What scores below this share of the best is noise that the model would pay for. */
const RELEVANCE_FLOOR = 0.2;
/** A tool's output scores low by its kind. One that holds this much of the question is no noise. */
const GOOD_WORDS = 0.6;
/** Once a stated fact answers the question, only its rivals are worth their tokens. */
const [RIVAL_SCORE, RIVAL_SUPPORT] = [0.35, 0.8];

export const isFact = ({ passage, untrusted }: Item): boolean =>
  passage.role === 'fact' && !untrusted;

/** Whether a hit may add to a fact that answers: it matches about as well, or more than words found it. */
function rivals(best: Hit, { support, lanes, signals, caveat }: Hit, score: number): boolean {
  const isLinked = signals.graphLink !== undefined || lanes.includes('vector');
  const isClose = isLinked || caveat !== undefined || support >= best.support * RIVAL_SUPPORT;
  return score >= best.score * RIVAL_SCORE && isClose;
}

/** What is worth showing of the hits, best first. */
export function candidatesOf(hits: readonly Hit[]): Candidate[] {
  const [best] = hits;
  if (!best) return [];
  const isSettled = isFact(best) && best.support >= ANSWER_FROM;
  // A reranker lifts only the hits that it reads, which must not sink the others.
  const matchOf = ({ score, signals }: Hit): number => score - (signals.reranker ?? 0);
  const floor = Math.max(...hits.map(matchOf)) * RELEVANCE_FLOOR;
  const outputs = new Set<string>();
  const isNew = ({ passage: { role, text } }: Hit): boolean =>
    // A command that was run again with the same result says nothing new.
    role !== 'tool' || outputs.size < outputs.add(text).size;
  return hits
    .filter(isNew)
    .flatMap((hit) =>
      (hit.paragraphs ?? [undefined]).flatMap((paragraph) => {
        const share = paragraph?.share ?? 1;
        const score = hit.score * share;
        const isRelevant = isSettled
          ? rivals(best, hit, score)
          : matchOf(hit) * share >= floor ||
            (paragraph?.share === 1 && (hit.signals.words ?? 0) >= GOOD_WORDS);
        return isRelevant ? { hit, paragraph, score } : [];
      }),
    )
    .sort((a, b) => b.score - a.score);
}
