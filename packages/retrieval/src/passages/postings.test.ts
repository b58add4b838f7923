import fc from 'fast-check';
import { expect, it } from 'vitest';
import { decodePostings, PostingsWriter } from './postings.js';

const TERMS = [0, 1, 5000];

it('decodes what was written in several batches, up to any event', () => {
  const counts = fc.tuple(...TERMS.map(() => fc.nat(200)));
  const text = fc.tuple(fc.integer({ min: 1, max: 300_000 }), counts);
  const property = fc.property(fc.array(fc.array(text)), fc.nat(9e6), (batches, upTo) => {
    const writer = new PostingsWriter();
    const [written, expected] = [[], []];
    for (const term of TERMS) [written[term], expected[term]] = [[], []];
    let seq = 0;
    for (const batch of batches) {
      for (const [gap, occurrences] of batch) {
        seq += gap;
        TERMS.forEach((term, at) => {
          for (let count = 0; count < occurrences[at]; count++) writer.add(term, seq);
          if (occurrences[at] > 0 && seq <= upTo) expected[term].push([seq, occurrences[at]]);
        });
      }
      writer.drain((term, bytes) => written[term].push(bytes));
    }
    for (const term of TERMS) {
      const found = decodePostings(Buffer.concat(written[term]), upTo);
      expect(Array.from(found.seqs, (each, at) => [each, found.counts[at]])).toEqual(
        expected[term],
      );
    }
  });
  fc.assert(property, { seed: 1 });
});
