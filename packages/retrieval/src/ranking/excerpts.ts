import type { Hit } from '../contracts.js';
import type { WeighedTerm } from '../lanes/verbatim.js';
import { NumberedTerms } from '../passages/numbered-terms.js';
import { paragraphsOf, type Span } from '../passages/paragraphs.js';
import type { Findings } from './signals.js';

/** A paragraph of a hit, read against the question. */
export interface Excerpt extends Span {
  hit: Hit;
  index: number;
  before: Excerpt | undefined;
  after: Excerpt | undefined;
  text: string;
  /** The distinct ones, by number. */
  terms: number[];
  /** The length of its whole passage. */
  passageTerms: number;
  /** For each term of the question, how often it is here. A related word counts as part of one. */
  counts: number[];
  /** Its BM25, on the scale of the passages'. */
  match: number;
  /** The share of the question that is here in pairs of words. */
  paired: number;
}

const [K1, B] = [1.2, 0.4];
const USUAL_TERMS = 35;
const RELATED_PART = 0.3;

/** Reads the paragraphs of hits, each hit's once. */
export class Excerpts {
  private readonly numbers = NumberedTerms.shared;
  private readonly read = new Map<number, Excerpt[]>();
  private readonly terms: readonly WeighedTerm[];
  private readonly shares: number[];
  /** By a text's term: the place of the question's term that it counts as, and for how much. */
  private readonly sought = new Map<number, [place: number, part: number]>();

  constructor({ lexical: { terms } }: Findings) {
    this.terms = terms;
    const total = terms.reduce((sum, { seqs, weight }) => sum + (seqs.length ? weight : 0), 0);
    this.shares = terms.map(({ weight }) => weight / total);
    terms.forEach(({ related, standIns }, place) => {
      for (const term of related)
        this.sought.set(this.numbers.numberOf(term), [place, standIns.get(term) ?? RELATED_PART]);
    });
    terms.forEach(({ term }, place) => this.sought.set(this.numbers.numberOf(term), [place, 1]));
  }

  of(hit: Hit): Excerpt[] {
    let excerpts = this.read.get(hit.event.seq);
    if (excerpts) return excerpts;
    excerpts = paragraphsOf(hit.passage.text).map((span, index) => this.excerpt(hit, span, index));
    const passageTerms = excerpts.reduce((sum, each) => sum + each.passageTerms, 0);
    excerpts.forEach((excerpt, index, all) => {
      [excerpt.before, excerpt.after] = [all[index - 1], all[index + 1]];
      excerpt.passageTerms = passageTerms;
    });
    this.read.set(hit.event.seq, excerpts);
    return excerpts;
  }

  /** The paragraph that ranked best, or else matches best. */
  best(hit: Hit): Excerpt | undefined {
    const [all, first] = [this.of(hit), hit.paragraphs?.[0]];
    if (first) return all.find(({ start }) => start === first.start);
    return all.toSorted((a, b) => b.match - a.match)[0];
  }

  private excerpt(hit: Hit, { start, end }: Span, index: number): Excerpt {
    const text = hit.passage.text.slice(start, end);
    const inOrder = this.numbers.of(text);
    const counts = this.terms.map(() => 0);
    const pairs = new Set<number>();
    let [lastPlace, lastAt] = [-2, 0];
    inOrder.forEach((term, at) => {
      const found = this.sought.get(term);
      if (!found) return;
      const [place, part] = found;
      counts[place] = (counts[place] ?? 0) + part;
      if (at - lastAt <= 2 && Math.abs(place - lastPlace) === 1 && part === 1)
        pairs.add(Math.min(place, lastPlace));
      lastPlace = place;
      lastAt = at;
    });
    const { length } = inOrder;
    const saturation = K1 * (1 - B + (B * length) / USUAL_TERMS);
    let [match, paired] = [0, 0];
    counts.forEach((count, place) => {
      match += ((this.terms[place]?.weight ?? 0) * count) / (count + saturation);
    });
    for (const place of pairs) paired += Math.min(...this.shares.slice(place, place + 2));
    const terms = this.numbers.distinct(inOrder);
    return {
      start,
      end,
      hit,
      index,
      text,
      terms,
      counts,
      match,
      paired,
      before: undefined,
      after: undefined,
      passageTerms: length,
    };
  }
}
