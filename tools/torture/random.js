import { createHash } from 'node:crypto';

/** Choices that depend on nothing but the seed. */
export class Random {
  #count = 0;

  constructor(seed) {
    this.seed = seed;
  }

  fraction() {
    return (
      createHash('md5').update(`${this.seed}/${this.#count++}`).digest().readUInt32LE() / 2 ** 32
    );
  }

  below(limit) {
    return Math.floor(this.fraction() * limit);
  }

  chance(probability) {
    return this.fraction() < probability;
  }

  pick(items) {
    return items[this.below(items.length)];
  }
}
