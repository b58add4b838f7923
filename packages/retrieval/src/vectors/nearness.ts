import type { VectorFile } from './vector-file.js';

/** In a small memory the average cosine says little, so it is pulled towards none at all. */
const IMAGINED_ROWS = 20;
/** Lifts up to here are noise, and the best match earns full marks only from the second. */
const UNRELATED = 0.1;
const CLEARLY_RELATED = 0.3;
/** Enough for "check the evidence", and short of "answer": a near subject is not yet an answer. */
const MOST_SUPPORT = 0.55;

/**
 * How near every passage is to one question. Models differ widely in the cosine of unrelated
 * texts, so a passage is rated by its lift: its share of the way from the average cosine to 1.
 */
export class Nearness {
  private readonly cosines: Float32Array;
  private readonly passages: VectorFile['passages'];
  private readonly average: number;
  private readonly lifts: Float32Array;
  private readonly related: number[] = [];
  private best = CLEARLY_RELATED;

  constructor({ matrix, passages }: VectorFile, question: Float32Array, lastSeq: number) {
    this.cosines = matrix.cosines(question);
    this.passages = passages;
    this.lifts = new Float32Array(lastSeq + 1);
    let total = 0;
    for (let row = 0; row < this.cosines.length; row++) total += this.cosines[row] ?? 0;
    this.average = total / (this.cosines.length + IMAGINED_ROWS);
    passages.forEach((rows, seq) => {
      let cosine = -1;
      for (const row of rows) cosine = Math.max(cosine, this.cosines[row] ?? -1);
      this.note(seq, cosine);
    });
  }

  /** Rates a passage by a cosine found elsewhere, unless it has been rated. */
  note(seq: number, cosine: number): void {
    const lift = (cosine - this.average) / (1 - this.average);
    if (lift <= 0 || this.lifts[seq] !== 0) return;
    this.lifts[seq] = lift;
    if (lift > UNRELATED) this.related.push(seq);
    if (lift > this.best) this.best = lift;
  }

  /** 1 for the nearest passage if it is clearly related; 0 for an average one or one without a vector. */
  closeness(seq: number): number {
    return (this.lifts[seq] ?? 0) / this.best;
  }

  /** How far nearness alone bears out the question, on the scale of a hit's `support`. */
  support(seq: number): number {
    return Math.min(MOST_SUPPORT, 1.25 * (this.lifts[seq] ?? 0));
  }

  isRelated(seq: number): boolean {
    return (this.lifts[seq] ?? 0) > UNRELATED;
  }

  /** The nearest related passages that `accepts`, nearest first. It is asked about few of them. */
  nearest(count: number, accepts: (seq: number) => boolean): number[] {
    const liftOf = (seq: number | undefined): number => this.lifts[seq ?? 0] ?? 0;
    const found: number[] = [];
    for (const seq of this.related) {
      const lift = liftOf(seq);
      if ((found.length === count && lift < liftOf(found.at(-1))) || !accepts(seq)) continue;
      const after = found.findLastIndex((other) => (liftOf(other) - lift || other - seq) > 0);
      found.splice(after + 1, 0, seq);
      if (found.length > count) found.pop();
    }
    return found;
  }

  /** Which of a passage's chunks is nearest. */
  nearestChunk(seq: number): number | undefined {
    const cosines = this.passages.get(seq)?.map((row) => this.cosines[row] ?? -1) ?? [];
    return cosines.length === 0 ? undefined : cosines.indexOf(Math.max(...cosines));
  }
}
