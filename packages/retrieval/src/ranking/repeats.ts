import type { Excerpt } from './excerpts.js';

/** Two runs of a command differ in their timings, and say the same. */
const SAME_OUTPUT = 0.8;
/** These turn a statement round, and most are no terms. */
const NEGATION = /\b(?:not?|never|failed)\b|n['’]t\b/gi;

const negations = ({ text }: Excerpt): number => text.match(NEGATION)?.length ?? 0;

function repeats(excerpt: Excerpt, other: Excerpt, sharedTerms: number): boolean {
  const [role, otherRole] = [excerpt.hit.passage.role, other.hit.passage.role];
  // A reply that has all the words of its request does not make the request needless.
  if ((role === 'user') !== (otherRole === 'user')) return false;
  const needed = excerpt.terms.length * (role === 'tool' && otherRole === 'tool' ? SAME_OUTPUT : 1);
  return sharedTerms >= needed && negations(excerpt) === negations(other);
}

/** Tells, of paragraphs that come best first, which say nothing that an earlier one did not. */
export class Repeats {
  private readonly kept: Excerpt[] = [];
  /** By term: the places in `kept` that hold it. */
  private readonly holders = new Map<number, number[]>();

  has(excerpt: Excerpt): boolean {
    const { kept, holders } = this;
    const shared = new Uint16Array(kept.length);
    for (const term of excerpt.terms)
      for (const at of holders.get(term) ?? []) shared[at] = (shared[at] ?? 0) + 1;
    const least = Math.max(1, excerpt.terms.length * SAME_OUTPUT);
    if (
      kept.some(
        (other, at) => (shared[at] ?? 0) >= least && repeats(excerpt, other, shared[at] ?? 0),
      )
    )
      return true;
    for (const term of excerpt.terms)
      if (!holders.get(term)?.push(kept.length)) holders.set(term, [kept.length]);
    kept.push(excerpt);
    return false;
  }
}
