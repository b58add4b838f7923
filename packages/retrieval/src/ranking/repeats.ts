import type { Excerpt } from './excerpts.js';

/** Two runs of a command differ in their timings, and say the same. */
const SAME_OUTPUT = 0.8;
const BETWEEN_WORDS = /[\s!-/:-@[-`{-~]+/;
/** These turn a statement round. */
const NEGATION = /\b(?:not?|never|failed)\b|n['’]t\b/gi;

const negations = ({ text }: Excerpt): number => text.match(NEGATION)?.length ?? 0;

/** Tells, of paragraphs that come best first, which say nothing that an earlier one did not. */
export class Repeats {
  private readonly kept: Excerpt[] = [];
  private readonly words = new Map<Excerpt, Set<string>>();
  private readonly texts = new Set<string>();

  /** The first so many are compared word by word, and the rest only as wholes. */
  constructor(private readonly compared: number) {}

  has(excerpt: Excerpt): boolean {
    const { kept, texts } = this;
    if (texts.size === texts.add(excerpt.text).size) return true;
    if (kept.length >= this.compared) return false;
    const isRepeat = kept.some((other) => this.isWithin(excerpt, other));
    if (!isRepeat) kept.push(excerpt);
    return isRepeat;
  }

  private isWithin(excerpt: Excerpt, other: Excerpt): boolean {
    const [role, otherRole] = [excerpt.hit.passage.role, other.hit.passage.role];
    // A reply that has all the words of its request does not make the request needless.
    if ((role === 'user') !== (otherRole === 'user')) return false;
    // With no word of the question, a paragraph is here for its place, which is its own.
    if (excerpt.match === 0) return false;
    // Most pairs differ in the question's own words, which are counted already.
    if (excerpt.counts.some((count, place) => count > 0 !== (other.counts[place] ?? 0) > 0))
      return false;
    const [own, others] = [this.wordsOf(excerpt), this.wordsOf(other)];
    let spare =
      role === 'tool' && otherRole === 'tool' ? Math.floor(own.size * (1 - SAME_OUTPUT)) : 0;
    for (const word of own) if (!others.has(word) && spare-- === 0) return false;
    return negations(excerpt) === negations(other);
  }

  private wordsOf(excerpt: Excerpt): Set<string> {
    let words = this.words.get(excerpt);
    if (!words) {
      words = new Set(excerpt.text.toLowerCase().split(BETWEEN_WORDS).filter(Boolean));
      this.words.set(excerpt, words);
    }
    return words;
  }
}
