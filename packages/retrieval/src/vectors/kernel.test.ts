import { execFileSync } from 'node:child_process';
import { pack } from '@zaxy/tools/packed';
import { unpack } from '@zaxy/tools/release/unpack';
import { scratchDir } from '@zaxy/tools/testing';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { newKernel, ROW_ALIGNMENT } from './kernel.js';

it('gives the exact dot product of every row', () => {
  const [rows, width] = [3, 4 * ROW_ALIGNMENT];
  const length = (count) => ({ minLength: count, maxLength: count });
  const isExact = (query, values) => {
    const { memory, scan } = newKernel();
    const [start, end] = [2 * width, (2 + rows) * width];
    new Int16Array(memory.buffer).set(query);
    new Int8Array(memory.buffer).set(values, start);
    scan(start, start, end, end);
    const dots = Array.from({ length: rows }, (_, row) =>
      query.reduce((sum, value, at) => sum + value * values[row * width + at], 0),
    );
    expect([...new Int32Array(memory.buffer, end, rows + 1)]).toEqual([...dots, 0]);
  };
  fc.assert(
    fc.property(fc.int16Array(length(width)), fc.int8Array(length(rows * width)), isExact),
    {
      seed: 1,
    },
  );
});

it('runs from the packed package', () => {
  const [name, folder] = ['@zaxy/retrieval', scratchDir()];
  const cwd = unpack(pack([name], folder).get(name), folder);
  const script = `
    import { quantise, VectorMatrix } from './dist/vectors/matrix.js';
    const matrix = new VectorMatrix(2);
    matrix.add(quantise(Float32Array.of(3, 4)));
    process.stdout.write(matrix.cosines(Float32Array.of(1, 0))[0].toFixed(2));`;
  const options = { cwd, encoding: 'utf8' };
  expect(execFileSync(process.execPath, ['--input-type=module', '-e', script], options)).toBe(
    '0.60',
  );
});
