import { holdsAt, type NewFact, type Search, type Validity } from '@zaxy/projection';

/** A name key as a term. No analysed term holds punctuation, so none can pass for one. */
export const nameTerm = (nameKey: string): string => `#${nameKey}`;

export const indexedTerms = ({ terms, nameKey }: NewFact): string[] => [
  ...terms,
  nameTerm(nameKey),
];

export interface Match {
  seq: number;
  score: number;
}

type Entry = Validity & { seq: number };

const ranksBefore = (score: number, seq: number, other: Match): boolean =>
  score > other.score || (score === other.score && seq > other.seq);

/** Which facts hold each term, and when. Facts are added in the order of their events. */
export class TermIndex {
  private readonly entries: Entry[] = [];
  private readonly bySeq = new Map<number, Entry>();
  private readonly postings = new Map<string, number[]>();

  add({ seq, validFrom, validTo }: Entry, terms: Iterable<string>): void {
    const entry = { seq, validFrom, validTo };
    const slot = this.entries.push(entry) - 1;
    this.bySeq.set(seq, entry);
    for (const term of terms) {
      const slots = this.postings.get(term);
      if (slots) slots.push(slot);
      else this.postings.set(term, [slot]);
    }
  }

  revise(seq: number, validTo: number | null): void {
    const entry = this.bySeq.get(seq);
    if (entry) entry.validTo = validTo;
  }

  /** The facts with the greatest sum of weights, and among equals the newest. */
  best(terms: string[], { at, limit }: Search, weigh: (factsWithTerm: number) => number): Match[] {
    const scores = new Float64Array(this.entries.length);
    for (const term of terms) {
      const slots = this.postings.get(term) ?? [];
      const weight = weigh(slots.length);
      for (const slot of slots) scores[slot] = (scores[slot] ?? 0) + weight;
    }
    const best: Match[] = [];
    for (let slot = scores.length - 1; slot >= 0; slot--) {
      const score = scores[slot];
      const entry = this.entries[slot];
      if (!score || !entry) continue;
      const last = best[limit - 1];
      if ((last && !ranksBefore(score, entry.seq, last)) || !holdsAt(entry, at)) continue;
      const place = best.findLastIndex((other) => !ranksBefore(score, entry.seq, other)) + 1;
      best.splice(place, 0, { seq: entry.seq, score });
      if (best.length > limit) best.pop();
    }
    return best;
  }
}
