import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { dequantise, normalise, quantise, VectorMatrix } from './matrix.js';

const dot = (a, b) => a.reduce((sum, value, at) => sum + value * b[at], 0);
const vectorOf = (dimension) =>
  fc
    .array(fc.integer({ min: -1000, max: 1000 }), { minLength: dimension, maxLength: dimension })
    .map((values) => normalise(Float32Array.from(values)));

describe('the scan', () => {
  it('agrees with plain arithmetic in any dimension, as rows are added between scans', () => {
    const rows = fc
      .integer({ min: 1, max: 100 })
      .chain((dimension) => fc.array(vectorOf(dimension), { minLength: 2, maxLength: 8 }));
    const agrees = ([query, ...vectors]) => {
      const matrix = new VectorMatrix(query.length);
      expect(matrix.cosines(query)).toHaveLength(0);
      for (const vector of vectors) {
        matrix.add(quantise(vector));
        matrix.cosines(query).forEach((cosine, row) => {
          expect(cosine).toBeCloseTo(dot(query, dequantise(matrix.row(row))), 2);
          expect(Math.abs(cosine - dot(query, vectors[row]))).toBeLessThan(0.02);
        });
      }
    };
    fc.assert(fc.property(rows, agrees), { seed: 1, numRuns: 60 });
  });

  it('does not overflow on the largest vectors, and grows its memory', () => {
    const flat = normalise(new Float32Array(16_000).fill(1));
    const matrix = new VectorMatrix(flat.length);
    for (let row = 0; row < 20; row++) matrix.add(quantise(flat.map((x) => (row % 2 ? -x : x))));
    matrix.cosines(flat).forEach((cosine, row) => expect(cosine).toBeCloseTo(row % 2 ? -1 : 1, 1));
  });
});

it('quantises what it gave back to the same bytes', () => {
  const isStable = (vector) =>
    expect(quantise(dequantise(quantise(vector)))).toEqual(quantise(vector));
  fc.assert(
    fc.property(vectorOf(24), (vector) => void isStable(vector)),
    { seed: 1 },
  );
});
