const seqOf = (citation) => Number(/events\/(\d+)/.exec(citation)[1]);

/** What the product has acknowledged in one workspace: the truth that it is held to. */
export class History {
  /** By marker. A write's `erasure` goes from `begun` to `acknowledged` or `complete`. */
  writes = new Map();

  add(write) {
    this.writes.set(write.marker, { ...write, seq: seqOf(write.citation) });
  }

  all() {
    return [...this.writes.values()];
  }

  erased() {
    return this.all().filter(({ erasure }) => erasure && erasure !== 'begun');
  }

  superseded() {
    const decisions = this.all().filter(({ topic }) => topic);
    return decisions.filter(({ topic, seq }) =>
      decisions.some((next) => next.topic === topic && next.seq > seq),
    );
  }

  /** Markers that no answer may show from now on. */
  gone() {
    return [...this.erased(), ...this.superseded()].map(({ marker }) => marker);
  }

  /** Turns that every answer must be able to find from now on. */
  lasting() {
    return this.all().filter(({ doomed, topic }) => !doomed && !topic);
  }

  awaitingErasure() {
    return this.all().filter(({ doomed, erasure }) => doomed && !erasure);
  }

  copy() {
    return Object.assign(new History(), { writes: structuredClone(this.writes) });
  }
}
