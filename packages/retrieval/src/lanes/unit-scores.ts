import type { Postings } from '../passages/postings.js';

/** How soon repeats of a word stop counting, and how much length counts against a unit. */
export interface Shape {
  k1: number;
  b: number;
}

/** BM25 over one kind of unit: passages by `seq`, or exchanges or conversations by number. */
export class UnitScores {
  readonly scores: Float32Array;
  readonly matched: number[] = [];
  best = 0;
  /** The unit with the best score. */
  leader = 0;
  private readonly perLength: number;

  constructor(
    size: number,
    meanLength: number,
    private readonly lengths: ArrayLike<number>,
    readonly shape: Shape,
  ) {
    this.scores = new Float32Array(size);
    this.perLength = shape.b / Math.max(1, meanLength);
  }

  /** A count, as if the unit were of the usual length. */
  scaled(count: number, id: number): number {
    return count / (1 - this.shape.b + this.perLength * (this.lengths[id] ?? 0));
  }

  addTerm({ seqs: ids, counts }: Postings, weight: number): void {
    const { scores } = this;
    const { k1 } = this.shape;
    for (let at = 0; at < ids.length; at++) {
      const id = ids[at] ?? 0;
      const count = this.scaled(counts[at] ?? 0, id);
      const before = scores[id] ?? 0;
      if (before === 0) this.matched.push(id);
      const score = before + (weight * count) / (count + k1);
      scores[id] = score;
      if (score <= this.best) continue;
      this.best = score;
      this.leader = id;
    }
  }

  /** Takes these out of the running for the best score. */
  disregard(ids: ReadonlySet<number>): void {
    const rivals = ids.has(this.leader) ? this.matched.filter((id) => !ids.has(id)) : [];
    if (rivals.length === 0) return;
    this.leader = rivals.reduce((a, b) => ((this.scores[b] ?? 0) > (this.scores[a] ?? 0) ? b : a));
    this.best = this.scores[this.leader] ?? 0;
  }

  /** The unit's score as a share of the best. */
  share(id: number): number {
    return this.best === 0 ? 0 : Math.min(1, (this.scores[id] ?? 0) / this.best);
  }
}
