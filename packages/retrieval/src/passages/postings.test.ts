import fc from 'fast-check';
import { expect, it } from 'vitest';
import { decodePostings, encodePostings } from './postings.js';

it('decodes concatenated lists up to any event', () => {
  const posting = fc.tuple(fc.integer({ min: 1, max: 300_000 }), fc.integer({ min: 1, max: 200 }));
  const property = fc.property(
    fc.array(fc.array(posting, { minLength: 1 })),
    fc.nat(9e6),
    (chunks, upTo) => {
      const expected = [];
      let seq = 0;
      const bytes = chunks.map((chunk) => {
        const pairs = [];
        for (const [gap, count] of chunk) {
          seq += gap;
          pairs.push(seq, count);
          if (seq <= upTo) expected.push([seq, count]);
        }
        return encodePostings(pairs);
      });
      const { seqs, counts } = decodePostings(Buffer.concat(bytes), upTo);
      expect(Array.from(seqs, (each, at) => [each, counts[at]])).toEqual(expected);
    },
  );
  fc.assert(property, { seed: 1 });
});
