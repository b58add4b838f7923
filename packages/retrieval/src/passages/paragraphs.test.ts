import fc from 'fast-check';
import { expect, it } from 'vitest';
import { paragraphsOf } from './paragraphs.js';

const cut = (text) => paragraphsOf(text).map(({ start, end }) => text.slice(start, end).trim());
const sentence = (word) => `The ${word} was looked at closely, and found to be in good order. `;

it('covers every character that is no space, once and in order, in pieces of bounded length', () => {
  const bits = fc.constantFrom(
    'word ',
    '. ',
    '\n',
    '\n\n',
    '\r\n',
    '# ',
    ':',
    '😀',
    '。',
    'x'.repeat(300),
  );
  fc.assert(
    fc.property(fc.array(bits, { maxLength: 200, size: 'max' }), (parts) => {
      const text = parts.join('');
      const pieces = cut(text);
      expect(pieces.join('').replace(/\s/g, '')).toBe(text.replace(/\s/g, ''));
      for (const piece of pieces) {
        expect(piece.isWellFormed()).toBe(true);
        expect(piece.replace(/\s+/g, ' ').length).toBeLessThan(600);
      }
    }),
    { seed: 1, numRuns: 200 },
  );
});

it.each(['\n', '\r\n'])('cuts at blank lines, and keeps a heading with its text (%j)', (eol) => {
  const [first, second] = ['cache', 'queue'].map((word) => sentence(word).repeat(3).trim());
  const text = [first, '', '## Cause', '', second].join(eol);
  expect(cut(text)).toEqual([first, ['## Cause', '', second].join(eol)]);
});

it('cuts a long line between sentences', () => {
  const pieces = cut(sentence('cache').repeat(30));
  expect(pieces.length).toBeGreaterThan(3);
  for (const piece of pieces) expect(piece).toMatch(/^The .*order\.$/);
});
