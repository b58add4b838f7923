import type { Excerpt } from './excerpts.js';

/** Two runs of a command differ in their timings, and say the same. */
const SAME_OUTPUT = 0.8;
/** These are no terms, and turn a statement round. */
const NEGATION = /\b(?:not?|never|failed)\b|n['’]t\b/gi;

const negations = ({ text }: Excerpt): number => text.match(NEGATION)?.length ?? 0;

function isWithin(excerpt: Excerpt, other: Excerpt): boolean {
  const { terms, hit } = excerpt;
  const isOutput = hit.passage.role === 'tool' && other.hit.passage.role === 'tool';
  // A reply that has all the words of its request does not make the request needless.
  if ((hit.passage.role === 'user') !== (other.hit.passage.role === 'user')) return false;
  let spare = isOutput ? Math.floor(terms.size * (1 - SAME_OUTPUT)) : 0;
  for (const term of terms) if (!other.terms.has(term) && spare-- === 0) return false;
  return negations(excerpt) === negations(other);
}

/** Tells, of paragraphs that come best first, which say nothing that an earlier one did not. */
export class Repeats {
  private readonly kept: Excerpt[] = [];

  has(excerpt: Excerpt): boolean {
    const isRepeat = this.kept.some((other) => isWithin(excerpt, other));
    if (!isRepeat) this.kept.push(excerpt);
    return isRepeat;
  }
}
