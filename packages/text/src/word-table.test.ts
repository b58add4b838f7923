import fc from 'fast-check';
import { expect, it } from 'vitest';
import { words } from './terms.js';
import { WordTable } from './word-table.js';

it('splits as words() does, and gives each distinct word one number', () => {
  const table = new WordTable();
  const numbers = new Map();
  const piece = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.stringMatching(/^[ab_ ./'’-]+$/),
    fc.constantFrom('C', 'f', '+', '++', '#', '.', 'NET', 'net', '7', ' '),
    fc.constant('x'.repeat(300)),
  );
  const property = fc.property(fc.array(piece), (pieces) => {
    const text = pieces.join('');
    const found = [...table.scan(text)];
    expect(found.map((number) => table.word(number))).toEqual(words(text));
    for (const number of found) numbers.set(table.word(number), number);
    expect(table.size).toBe(numbers.size);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});
