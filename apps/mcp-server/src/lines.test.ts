import { expect, it } from 'vitest';
import { lineReader } from './lines.js';

function read(text, chunkBytes, maxBytes) {
  const seen = [];
  const take = lineReader(maxBytes, {
    onLine: (line) => seen.push(line),
    onTooLong: () => seen.push(null),
  });
  const bytes = Buffer.from(text);
  for (let at = 0; at < bytes.length && !seen.includes(null); at += chunkBytes)
    take(bytes.subarray(at, at + chunkBytes));
  return seen;
}

it.each([1, 2, 3, 100])('gives whole lines up to the limit, from chunks of %d bytes', (size) => {
  expect(read('ä€\n\nabcde\nend', size, 5)).toEqual(['ä€', '', 'abcde']);
  expect(read('a\nabcdef\nb\n', size, 5)).toEqual(['a', null]);
});
