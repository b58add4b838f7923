import { appendFileSync, existsSync, mkdirSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cliJson, runCli } from '@zaxy/tools/cli';
import { scratchDir } from '@zaxy/tools/testing';
import { expect, it } from 'vitest';

const MIB = 1 << 20;
const env = {
  PROJECTION_BACKEND: 'builtin',
  EVENTLOOM_THREAD: 'shop',
  NODE_OPTIONS: '--max-old-space-size=192',
};
const APPEND = ['memory', 'append', 'note.taken'];
const json = JSON.stringify;

/** A file that is far larger than the heap, and costs no disk. */
function hugeFile(path, start = 'x') {
  writeFileSync(path, start);
  truncateSync(path, 256 * MIB);
}

it.each(
  [
    ['a payload', APPEND, json({ text: 'x'.repeat(7 * MIB) }), 'larger than 1 MiB'],
    [
      'a payload of many values',
      APPEND,
      json({ list: Array(2 * MIB).fill(0) }),
      'larger than 1 MiB',
    ],
    [
      'a payload of many objects',
      APPEND,
      json({ list: Array(2.6e6).fill({}) }),
      'larger than 1 MiB',
    ],
    ['nesting', APPEND, `{"a":${'['.repeat(200_000)}${']'.repeat(200_000)}}`, 'deeper than 64'],
    ['standard input', APPEND, ' '.repeat(9 * MIB), 'larger than 8 MiB'],
    ['a type', ['memory', 'append', 't'.repeat(257), '{}'], '', '1 to 256 characters'],
    ['a session id', [...APPEND, '{}', '--session-id', 's'.repeat(129)], '', '1 to 128'],
    ['supersedes', APPEND, json({ supersedes: Array(101).fill('a') }), 'up to 100'],
    ['a query', ['memory', 'checkout', 'q'.repeat(4097)], '', 'longer than 4096'],
    ['limit', ['memory', 'query', 'q', '--limit', '101'], '', '1 to 100'],
    ['max_tokens', ['memory', 'checkout', 'q', '--max-tokens', '200001'], '', '1 to 200000'],
    ["a note's key", ['memory', 'add', 'k'.repeat(257)], 'body', '256'],
    ["a note's title", ['memory', 'add', 'k', '--title', 't'.repeat(1001)], 'body', /1,?000/],
    ["a ref's name", ['memory', 'ref', 'r'.repeat(201)], '', '200'],
    ['citations', ['memory', 'forget', '--yes', ...Array(1001).fill('e1#abcd')], '', 'than 1000'],
    ['an MCP message', ['serve'], 'x'.repeat(11 * MIB), 'larger than 10 MiB'],
  ].map(([name, args, input, message]) => ({ name, args, input, message })),
)(
  'refuses $name past its limit, in little memory, and stores nothing',
  async ({ args, input, message }) => {
    const cwd = scratchDir();
    expect((await runCli(args, { cwd, env, input })).stderr).toMatch(message);
    expect(existsSync(join(cwd, '.eventloom', 'shop.jsonl'))).toBe(false);
  },
);

it.each([
  ['.env', ['memory', 'status'], 'larger than 1 MiB'],
  ['notes.md', ['import', 'notes.md'], 'larger than 16 MiB'],
  ['.eventloom/shop.jsonl', [...APPEND, '{}'], 'is damaged'],
])('refuses a huge %s in little memory', async (name, args, message) => {
  const cwd = scratchDir();
  mkdirSync(join(cwd, '.eventloom'));
  hugeFile(join(cwd, name), 'Some text. '.repeat(10_000));
  const { code, stdout, stderr } = await runCli(args, { cwd, env });
  expect([code, stdout + stderr]).toEqual([1, expect.stringContaining(message)]);
});

it('skips a huge line of a conversation, and splits a long turn', async () => {
  const cwd = scratchDir();
  const turn = (content) => `${json({ role: 'user', content })}\n`;
  hugeFile(join(cwd, 'chat.jsonl'), turn('first'));
  appendFileSync(join(cwd, 'chat.jsonl'), `\n${turn('word '.repeat(30_001))}`);
  const { stdout, stderr } = await runCli(['import', 'chat.jsonl'], { cwd, env });
  expect(stdout + stderr).toContain('longer than 64 MiB');
  expect(await cliJson(['memory', 'status'], { cwd, env })).toMatchObject({ total_events: 3 });
});
