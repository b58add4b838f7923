// One sample to a line. ⏎ is a line break, «…» is the secret, and ‹a20› is twenty random characters
// of the alphabet "a", so that the repository holds nothing that looks like a real token.
import { readFileSync } from 'node:fs';
import { jumbles } from '@zaxy/tools/hostile';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { MASK, maskKeepingLines, maskSecrets, sha256 } from '../index.js';

const [LOWER, DIGITS] = ['abcdefghijklmnopqrstuvwxyz', '0123456789'];
const UPPER = LOWER.toUpperCase();
const ALPHABETS = {
  a: UPPER + LOWER + DIGITS,
  b: `${UPPER}${LOWER}${DIGITS}+/`,
  u: `${UPPER}${LOWER}${DIGITS}-_`,
  p: `${UPPER}${LOWER}${DIGITS}!@#%^*-_+`,
  d: `${LOWER}${DIGITS}!@#$%^&*(-_=+)`,
  h: `${DIGITS}abcdef`,
  l: LOWER + DIGITS,
  L: LOWER,
  U: UPPER + DIGITS,
  T: `${UPPER}234567`,
};

/** Replaces each ‹…› by characters that the seed decides. */
function filled(sample, seed) {
  let draws = 0;
  const draw = (letters) =>
    letters[parseInt(sha256(`${seed}${sample}${draws++}`).slice(0, 8), 16) % letters.length];
  const random = (kind, length) => Array.from({ length }, () => draw(ALPHABETS[kind])).join('');
  const special = {
    uuid: () => [8, 4, 4, 4, 12].map((length) => random('h', length)).join('-'),
    basic: () => btoa(`deploy:${random('a', 14)}`),
    pem: () => btoa(`-----BEGIN PRIVATE KEY-----\n${random('b', 64)}`),
  };
  return sample.replace(/‹([a-z]+)(\d*)›/gi, (_, kind, length) =>
    length ? random(kind, Number(length)) : special[kind](),
  );
}

const samplesIn = (name) =>
  readFileSync(new URL(`fixtures/${name}.txt`, import.meta.url), 'utf8')
    .trimEnd()
    .split(/\r?\n/)
    .map((line) => line.replaceAll('⏎', '\n'));
const [SECRETS, HARMLESS] = [samplesIn('secrets'), samplesIn('harmless')];
const unmarked = (text) => text.replace(/[«»]/g, '');

/** Whether ten characters of a secret in a row, or all of a shorter one, are left. */
function leaks(marked, write = (text) => text) {
  const masked = maskSecrets(write(unmarked(marked)));
  const around = marked.replace(/«[^»]*»/g, '');
  return marked
    .match(/(?<=«)[^»]*/g)
    .flatMap((secret) => [...secret].map((_, at) => secret.slice(Math.max(0, at - 9)).slice(0, 10)))
    .some((piece) => masked.includes(piece) && !around.includes(piece));
}

const SEEDS = [1, 2, 3, 4, 5];

it.each([
  ['as they are', (text) => text],
  ['among other lines', (text) => `Here it is.\n\n${text}\n\nThat was all.\n`],
  ['with CRLF', (text) => `${text}\n`.replaceAll('\n', '\r\n')],
])('masks the secrets of every syntax, %s', (_, write) => {
  // A short random value is sometimes a word, or a path.
  const misses = SECRETS.map((sample) =>
    SEEDS.filter((seed) => leaks(filled(sample, seed), write)),
  );
  expect(SECRETS.filter((_, at) => misses[at].length > 2)).toEqual([]);
  expect(misses.flat().length / (SECRETS.length * SEEDS.length)).toBeLessThan(0.01);
});

it('leaves code, names of tests, messages and prose as they are', () => {
  for (const end of ['', '\n', '\r\n'])
    expect(HARMLESS.filter((line) => maskSecrets(line + end) !== line + end)).toEqual([]);
});

it('only takes text away, keeps lines when asked, and changes nothing the second time', () => {
  const sample = fc.tuple(fc.constantFrom(...SECRETS, ...HARMLESS), fc.nat(), fc.nat(200));
  const piece = fc.oneof(
    sample.map(([text, seed, length]) => unmarked(filled(text, seed)).slice(0, length + 20)),
    jumbles(['password', '=', ': ', 'token ', "'"]),
  );
  const property = fc.property(fc.array(piece), fc.constantFrom('\n', ' ', ''), (pieces, gap) => {
    const text = pieces.join(gap);
    const masked = maskSecrets(text);
    let at = 0;
    for (const kept of masked.split(MASK)) {
      at = text.indexOf(kept, at);
      expect(at).not.toBe(-1);
      at += kept.length;
    }
    expect(maskSecrets(masked)).toBe(masked);
    expect(maskKeepingLines(text).split('\n')).toHaveLength(text.split('\n').length);
  });
  fc.assert(property, { seed: 1, numRuns: 1500 });
});
