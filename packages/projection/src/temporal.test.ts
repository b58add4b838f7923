import fc from 'fast-check';
import { expect, it } from 'vitest';
import { endings, endSooner } from './temporal.js';

/** The rule as it is stated: every closing is tried on every version. */
function endingsByRule(openings, closings) {
  const ordered = openings.toSorted((a, b) => a.from - b.from || a.seq - b.seq);
  return new Map(
    ordered.map(({ seq, from, until, dated }, index) => {
      const next = ordered[index + 1];
      const reaching = closings.filter(
        (closing) => closing.at > from || (closing.seq > seq && (closing.at === from || !dated)),
      );
      const ends = [
        ...(next ? [{ ...next, at: next.from, reason: 'superseded' }] : []),
        ...reaching,
      ];
      const expiry = until && { at: Math.max(from, until), reason: 'expired', bySeq: null };
      return [seq, ends.reduce((soonest, end) => endSooner(from, soonest, end), expiry)];
    }),
  );
}

it('ends each version as the rule says, whatever the ties and the order of arrival', () => {
  const time = fc.integer({ min: 1, max: 6 });
  const event = fc.record({
    opens: fc.option(fc.record({ from: time, until: fc.option(time), dated: fc.boolean() }), {
      freq: 2,
    }),
    closes: fc.array(
      fc.record({ at: time, reason: fc.constantFrom('superseded', 'invalidated') }),
      {
        maxLength: 2,
      },
    ),
  });
  fc.assert(
    fc.property(fc.array(event, { maxLength: 12 }), (events) => {
      const openings = events.flatMap(({ opens }, seq) => (opens ? { ...opens, seq } : []));
      const closings = events.flatMap(({ closes }, seq) =>
        closes.map((each) => ({ ...each, seq })),
      );
      expect(endings(openings, closings)).toEqual(endingsByRule(openings, closings));
    }),
    { seed: 1, numRuns: 3000 },
  );
});

it('reads each closing a few times, however many versions there are', () => {
  let reads = 0;
  const count = 4000;
  const openings = Array.from({ length: count }, (_, n) => ({
    seq: 2 * n,
    from: 2 * n,
    until: null,
  }));
  const closings = openings.map(({ seq }) => ({
    seq: seq + 1,
    get at() {
      reads++;
      return seq + 1;
    },
  }));
  expect(endings(openings, closings).get(10)).toMatchObject({ at: 11, bySeq: 11 });
  expect(reads).toBeLessThan(100 * count);
});
