import fc from 'fast-check';
import { expect, it } from 'vitest';
import { shortenedJson } from './shorten.js';

const ROOM = 20_000;
const shorten = (value, indent = 0) =>
  shortenedJson(Buffer.from(JSON.stringify(value, null, indent)), ROOM);

it('gives JSON that fits, with the small fields whole', () => {
  const piece = fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom('\\', '"', '],{', '\0é'));
  const text = piece.map((each) => `${each}a`.repeat(30_000 / (each.length + 1)));
  const list = fc.jsonValue({ maxDepth: 2 }).map((each) => Array(3000).fill(each));
  const large = fc.oneof(text, list, fc.dictionary(piece, fc.oneof(text, list), { maxKeys: 3 }));
  fc.assert(
    fc.property(large, piece, fc.nat(2), (response, id, indent) => {
      const short = shorten({ id, response, last: id }, indent);
      expect(short.length).toBeLessThan(2 * ROOM);
      expect(short).not.toMatch(
        JSON.stringify([response, id]).includes('\ufffd') ? /^$/ : /\ufffd/,
      );
      expect(JSON.parse(short)).toMatchObject({ id, last: id });
    }),
    { seed: 1, numRuns: 60 },
  );
});

it('keeps both ends of a list, and whole words of a text', () => {
  const numbers = Array.from({ length: 20_000 }, (_, index) => index);
  expect(JSON.parse(shorten(numbers))).toEqual([...numbers.slice(0, 100), ...numbers.slice(-100)]);
  const words = JSON.parse(shorten('unbroken '.repeat(9000))).match(/\S+/g);
  expect([...new Set(words)]).toEqual(['unbroken', '…']);
});

it('drops private text whose opening tag was cut', () => {
  const text = `${'open '.repeat(9000)}<private>${'hidden '.repeat(9000)}</private> end`;
  expect(JSON.parse(shorten(text))).toMatch(/^[open ]+\n…\n end$/);
});

it('passes over a byte order mark', () => {
  const bytes = Buffer.from(`\ufeff{"id":1,"text":"${'a '.repeat(ROOM)}"}\r\n`);
  expect(JSON.parse(shortenedJson(bytes, ROOM)).id).toBe(1);
});
