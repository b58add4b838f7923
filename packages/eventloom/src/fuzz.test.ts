import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { floods, jumbles } from '@zaxy/tools/hostile';
import { scratchDir } from '@zaxy/tools/testing';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { FileLog, maskSecrets, parseLine, prepareDraft, sealDrafts, sealHolds } from './index.js';
import { tryParseCitation, tryParseTime, verifyLog } from './index.js';

const RUNS = { seed: 1, numRuns: 2000 };
const note = (payload) => ({ type: 'note.taken', actor: 'a', payload });
const [{ line: LINE }] = sealDrafts([prepareDraft(note({ text: 'é', n: 1.5 }))], undefined, 's', 0);
const JSON_PARTS = [...'{}[]:,"', 'NaN', '-Infinity', 'null', '1e999', '"integrity":{}', '"seq":'];
const SECRET_PARTS = [
  ...['password=', 'token: ', 'password is ', 'password for a ', '&token=a', '://a:', 'Bearer '],
  ...['-----BEGIN PRIVATE KEY-----', '-eyJ', 'sk-', '-ghp_', 'mysql -u ', '_KEY="', '--a'],
  ...['cookie:a=', 'key,a\n', ' -u a:', 'auth=('],
];

it('reads any mangled line as an event or as a reason, and seals no changed content', () => {
  const sealed = parseLine(LINE);
  const property = fc.property(
    fc.nat(LINE.length),
    fc.nat(9),
    jumbles(JSON_PARTS),
    (at, cut, text) => {
      const parsed = parseLine(LINE.slice(0, at) + text + LINE.slice(at + cut));
      if (typeof parsed !== 'string' && sealHolds(parsed))
        expect({ ...parsed, line: '' }).toEqual({ ...sealed, line: '' });
    },
  );
  fc.assert(property, RUNS);
});

it('finds the damage in a log of huge lines', async () => {
  const directory = scratchDir();
  const deep = `${'['.repeat(500_000)}${']'.repeat(500_000)}`;
  const lines = [
    deep,
    '"NaN"',
    `[${'NaN,'.repeat(100_000)}1]`,
    `"${'\\\\'.repeat(500_000)}NaN"`,
  ].map((value) => LINE.replace('1.5', () => value));
  for (const text of [...lines, ...floods(['NaN'])].filter((each) => !each.includes('\n'))) {
    writeFileSync(join(directory, 's.jsonl'), `${text}\n${LINE}\n`);
    expect(await verifyLog(new FileLog(directory, 's'))).toMatchObject({ broken_at_seq: 1 });
  }
});

it('erases very many values of one event', async () => {
  const log = new FileLog(scratchDir(), 's');
  const items = Array.from({ length: 100_000 }, (_, at) => (at % 4 ? 'kept' : 'gone'));
  await log.append([note({ items })]);
  const paths = items.flatMap((item, at) => (item === 'gone' ? [['items', at]] : []));
  await log.erase({ actor: 'a', targets: [{ seq: 1, paths }] });
  const [{ payload }] = await log.get([{ seq: 1 }]);
  expect(payload.items.join()).toBe(items.join().replaceAll('gone', ''));
  expect((await verifyLog(log)).ok).toBe(true);
});

it('reads any text as a citation or as none', () => {
  const parts = ['eventloom://', 's', '/events/', 'e', '1', '0', '99999999', '#', 'abcd', ']'];
  const property = fc.property(jumbles(parts), (text) => {
    const { seq = 1 } = tryParseCitation(text) ?? {};
    expect(Number.isSafeInteger(seq) && seq > 0).toBe(true);
  });
  fc.assert(property, RUNS);
  for (const text of floods()) expect(tryParseCitation(text)).toBeUndefined();
});

it('reads any value as a time that can be written, or as none', () => {
  const parts = ['2024-02-29', '9999-12-31', '31', 'May', 'Mon', 'T', '23:59', ':60', 'pm', '+99'];
  const property = fc.property(fc.oneof(jumbles(parts), fc.double(), fc.anything()), (value) => {
    expect(new Date(tryParseTime(value) ?? 0).getTime()).not.toBeNaN();
  });
  fc.assert(property, RUNS);
  for (const text of floods()) expect(tryParseTime(text)).toBeUndefined();
});

it('masks an issued token in any surroundings', () => {
  const token = 'ghp_A1b2C3d4E5f6G7h8I9j0K1l2';
  const property = fc.property(jumbles(SECRET_PARTS), jumbles(SECRET_PARTS), (before, after) => {
    expect(maskSecrets(`${before} ${token}${after}`)).not.toContain(token.slice(4));
  });
  fc.assert(property, RUNS);
});

it('masks a secret after a flood of near misses', () => {
  for (const text of floods(SECRET_PARTS))
    expect(maskSecrets(`${text}\n\nDB_PASSWORD=swordfish`).slice(-30)).not.toContain('swordfish');
});
