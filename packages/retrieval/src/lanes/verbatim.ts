import type { SegmentMap } from '@zaxy/segments';
import { decodePostings, postingsKey } from '../passages/postings.js';
import type { PassageTable } from '../passages/table.js';

// Gentler than BM25's usual 1.2 and 0.75: turns vary widely in length, and long ones hold answers.
const K1 = 1;
const B = 0.5;
/** In a small memory every word looks common or unknown. Rarity is judged as if it were larger. */
const IMAGINED_PASSAGES = 100;

/** BM25 over one kind of unit: passages by `seq`, or conversations by number. */
export class UnitScores {
  readonly scores: Float32Array;
  /** The weight of the question's terms that each unit holds. */
  readonly covered: Float32Array;
  readonly matched: number[] = [];
  best = 0;

  constructor(
    size: number,
    private readonly units: number,
    private readonly totalLength: number,
    private readonly lengths: ArrayLike<number>,
  ) {
    this.scores = new Float32Array(size);
    this.covered = new Float32Array(size);
  }

  addTerm(ids: ArrayLike<number>, counts: ArrayLike<number>, weight: number): void {
    const { scores, covered, lengths } = this;
    const idf = Math.log(1 + (this.units - ids.length + 0.5) / (ids.length + 0.5));
    const perLength = (K1 * B * this.units) / Math.max(1, this.totalLength);
    for (let at = 0; at < ids.length; at++) {
      const id = ids[at] ?? 0;
      const count = counts[at] ?? 0;
      const before = scores[id] ?? 0;
      if (before === 0) this.matched.push(id);
      const score =
        before + (idf * count * (K1 + 1)) / (count + K1 * (1 - B) + perLength * (lengths[id] ?? 0));
      scores[id] = score;
      covered[id] = (covered[id] ?? 0) + weight;
      if (score > this.best) this.best = score;
    }
  }

  /** The unit's score as a share of the best. */
  share(id: number): number {
    return this.best === 0 ? 0 : (this.scores[id] ?? 0) / this.best;
  }
}

export interface LexicalMatch {
  passages: UnitScores;
  conversations: UnitScores;
  termWeights: Map<string, number>;
}

/** Scores every passage, and every conversation as a whole, that holds any of the terms. */
export function matchTerms(
  map: SegmentMap,
  table: PassageTable,
  terms: readonly string[],
): LexicalMatch {
  const { conversationLengths, conversationOf, lastSeq } = table;
  const lists = terms.map((term) => decodePostings(map.get(postingsKey(term)), lastSeq));
  const rarities = lists.map(({ seqs }) =>
    Math.log(1 + (table.passages + IMAGINED_PASSAGES) / (seqs.length + 1)),
  );
  const totalRarity = rarities.reduce((sum, rarity) => sum + rarity, 0);
  const weights = rarities.map((rarity) => rarity / totalRarity);

  const size = conversationLengths.length;
  const passages = new UnitScores(
    lastSeq + 1,
    table.passages,
    table.totalLength,
    table.columns.length,
  );
  const conversations = new UnitScores(size, size - 1, table.totalLength, conversationLengths);
  lists.forEach(({ seqs, counts }, index) => {
    passages.addTerm(seqs, counts, weights[index] ?? 0);
    const totals = new Uint32Array(size);
    const ids: number[] = [];
    for (let at = 0; at < seqs.length; at++) {
      const id = conversationOf[seqs[at] ?? 0] ?? 0;
      if (id !== 0 && totals[id] === 0) ids.push(id);
      totals[id] = (totals[id] ?? 0) + (counts[at] ?? 0);
    }
    conversations.addTerm(
      ids,
      ids.map((id) => totals[id] ?? 0),
      weights[index] ?? 0,
    );
  });
  return {
    passages,
    conversations,
    termWeights: new Map(terms.map((term, at) => [term, weights[at] ?? 0])),
  };
}
