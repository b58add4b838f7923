import fc from 'fast-check';
import { expect, it } from 'vitest';
import { chunksOf } from './chunks.js';

it('cuts a fact into short, whole chunks that leave nothing out', () => {
  const piece = fc.constantFrom('word', ' ', '. ', '\r\n', '。', '😀', 'x'.repeat(150));
  const isCovered = (pieces) => {
    const text = pieces.join('');
    const chunks = chunksOf({ text, role: 'fact' });
    expect(chunks.join('').replace(/\s/g, '')).toBe(text.replace(/\s/g, ''));
    expect(chunks.filter((each) => !each || each.length > 400 || !each.isWellFormed())).toEqual([]);
  };
  fc.assert(fc.property(fc.array(piece, { maxLength: 300, size: 'max' }), isCovered), { seed: 1 });
});

it('ends a chunk with a sentence, and takes only the opening of a reply', () => {
  const text = 'This sentence is just forty characters. '.repeat(100);
  expect(chunksOf({ text, role: 'assistant' })).toEqual([text.slice(0, 279)]);
  expect(chunksOf({ text, role: 'user' })).toHaveLength(4);
  expect(chunksOf({ text: 'Hi', role: 'user', speaker: 'Ana' })).toEqual(['Ana: Hi']);
});
