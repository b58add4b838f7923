import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { claudeRecords } from '../../test/claude.js';
import { jsonl, read } from '../../test/read.js';
import { excerptOf, headOf, splitText } from '../text/cut.js';

const { user, assistant, tool } = claudeRecords();
const bash = (command, output = '') => tool('Bash', { command }, output);
const eventsOf = async (records, options) => (await read(jsonl(records.flat()), options)).events;
const checkout = '# Memory Checkout\n\n## Facts\n- We use Postgres [e12#3fa9]';

describe('what is never stored', () => {
  it("leaves out Zaxy's own output by every route", async () => {
    const events = await eventsOf([
      tool('mcp__zaxy__memory_append', { summary: 'Postgres' }, 'ok'),
      tool('mcp__notes__memory_checkout', {}, 'Postgres'),
      ...['forget', 'add', 'search', 'get', 'list'].map((verb) =>
        tool(`mcp__team__memory_${verb}`, { matching: 'Postgres' }, 'Postgres'),
      ),
      bash('cd app && npx -y zaxy memory log', 'Postgres'),
      bash('./recall.sh', JSON.stringify({ prompt: checkout })),
      user(`<zaxy-memory>\nPostgres\n</zaxy-memory>\nGo on`),
      user(`${checkout}\nIs that right?`),
      assistant('Memory says:\n- We use Postgres [e12#3fa9]'),
      bash('cd zaxy && ls', 'src'),
    ]);
    expect(events.map((event) => event.content ?? event.command)).toEqual([
      './recall.sh',
      'Go on',
      'Is that right?',
      'Memory says:',
      'cd zaxy && ls',
    ]);
    expect(JSON.stringify(events)).not.toContain('Postgres');
  });

  it.each([
    ['a <PRIVATE>x <private>y</private> z</private>b', 'a b'],
    ['a <private>never closed', 'a'],
    ['use `<private>` tags', 'use `<private>` tags'],
    [
      `see data:image/png;base64,${'iVBORw0K/+'.repeat(99)} ok`,
      'see data:image/png;base64,[base64 omitted] ok',
    ],
    ['GATTACA'.repeat(99), 'GATTACA'.repeat(99)],
  ])('cleans turn %#', async (text, content) => {
    expect(await eventsOf([user(text)])).toMatchObject([{ content }]);
  });

  it('keeps private text and the contents of ignored paths out of every field', async () => {
    const hidden = '<private>walrus</private>';
    const records = [
      bash(`echo ${hidden}`, hidden),
      tool('Write', { file_path: 'a.md', content: hidden }, 'ok'),
      tool('Task', { steps: [{ prompt: hidden }] }, hidden),
      tool('Read', { file_path: '/work/shop/api/.env.local' }, 'walrus'),
      tool('Read', { file_path: '/home/ada/.ssh/config' }, 'walrus'),
      tool('Write', { file_path: '/work/shop/hr/pay.csv', content: 'walrus' }, 'ok'),
      tool('Edit', { file_path: '.env', old_string: 'walrus' }, 'No walrus', { failed: true }),
      tool('Grep', { pattern: 'HOST' }, '.env:3:HOST=walrus\nsrc/a.ts:1:HOST'),
      bash('cat .env*', 'walrus'),
      bash('head "hr/pay 2026.csv"', 'walrus'),
      bash('echo HOST=walrus >> .env'),
      bash('git diff', 'diff --git a/.env b/.env\n+walrus\ndiff --git a/a.ts b/a.ts\n+shown'),
      bash('grep process.env .env.example', 'example'),
    ];
    const events = await eventsOf(records, { ignoredPaths: ['/hr/'] });
    expect(events).toHaveLength(records.length);
    expect(JSON.stringify(events)).not.toContain('walrus');
    expect(JSON.stringify(events)).toMatch(/src\/a\.ts:1:HOST.*\+shown.*"example"/);
  });

  it('keeps the head, the tail and the errors of a long output', async () => {
    const filler = 'compiling a module\r\n'.repeat(5000);
    const output = `first\n${filler}\u001b[31mError: no port\u001b[0m\n${filler}last`;
    const [{ stdout_excerpt }] = await eventsOf([bash('make', output)]);
    expect(stdout_excerpt).toMatch(/^first\n[^]*\nError: no port\n[^]*\nlast$/);
    expect(stdout_excerpt.length).toBeLessThanOrEqual(4000);
  });

  it('never leaves part of a secret at a cut', () => {
    fc.assert(
      fc.property(fc.nat(200), fc.nat(200), (before, after) => {
        const text = `${'😀'.repeat(before)} ghp_${'Q'.repeat(36)} ${'.'.repeat(after)}`;
        for (const cut of [headOf(text, 99), excerptOf(text, 99), ...splitText(text, 40)]) {
          expect(cut).not.toContain('Q');
          expect(cut.length).toBeLessThanOrEqual(99);
          expect(cut.isWellFormed()).toBe(true);
        }
      }),
      { seed: 3, numRuns: 500 },
    );
  });
});
