import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { claudeRecords } from '../test/claude.js';
import { call, event, idAt, meta } from '../test/codex.js';
import { jsonl, read, sourceOf } from '../test/read.js';
import { followTranscript, transcriptFolders } from './index.js';

const { user, assistant, tool } = claudeRecords();
const claude = [user('Café?'), ...tool('Bash', { command: 'ls' }, 'a'), assistant('Done')];
const codex = [
  meta(idAt(0)),
  event('user_message', { message: 'Café?' }),
  ...call(1, 'exec_command', { cmd: 'make' }, 'Process running with session ID 7\nOutput:\none'),
  ...call(2, 'write_stdin', { session_id: 7 }, 'Process exited with code 2\nOutput:\ntwo'),
  ...call(3, 'apply_patch', '*** Add File: a\n+x', 'ok'),
  event('user_message', { message: 'Café?' }),
];

async function follow(source, stored) {
  let cursor = stored && JSON.parse(JSON.stringify(stored));
  const events = [];
  for await (const batch of followTranscript(source, cursor)) {
    events.push(...batch.items.map(({ draft }) => ({ type: draft.type, ...draft.payload })));
    cursor = batch.cursor;
  }
  return { events, cursor };
}

describe.each(Object.entries({ claude, codex }))('a %s transcript', (_client, records) => {
  const bytes = Buffer.from(jsonl(records));

  it('gives the events of one import wherever its growth pauses', async () => {
    const whole = (await read(bytes)).events;
    await fc.assert(
      fc.asyncProperty(fc.array(fc.nat(bytes.length)), fc.nat(300), async (cuts, size) => {
        const seen = new Map();
        let step = {};
        for (const end of [...cuts.sort((a, b) => a - b), bytes.length]) {
          step = await follow(sourceOf('a.jsonl', bytes.subarray(0, end), size + 9), step.cursor);
          for (const found of step.events) seen.set(found.record_id, found);
        }
        expect([...seen.values()]).toEqual(whole);
        expect((await follow(sourceOf('a.jsonl', bytes), step.cursor)).events).toEqual([]);
      }),
      { seed: 4 },
    );
  });

  it('survives any field holding any value', async () => {
    const places = (value) =>
      Object.entries(value).flatMap(([key, item]) => [
        [value, key],
        ...(typeof item === 'object' ? places(item) : []),
      ]);
    await fc.assert(
      fc.asyncProperty(fc.array(fc.tuple(fc.nat(), fc.jsonValue())), async (changes) => {
        const changed = structuredClone(records);
        const all = places(changed);
        for (const [at, value] of changes) all[at % all.length][0][all[at % all.length][1]] = value;
        const { events } = await read(jsonl([...records, ...changed]));
        expect(events.length).toBeGreaterThan(2);
      }),
      { seed: 5, numRuns: 300 },
    );
  });
});

describe('followTranscript', () => {
  it('does not read the start of the file again', async () => {
    const before = jsonl(Array.from({ length: 200 }, () => user('more')));
    const { cursor } = await follow(sourceOf('a.jsonl', before));
    const grown = sourceOf('a.jsonl', before + jsonl([user('new')]));
    const starts = [];
    const open = (start = 0) => (starts.push(start), grown.open(start));
    expect((await follow({ ...grown, open }, cursor)).events).toMatchObject([{ content: 'new' }]);
    expect(Math.min(...starts)).toBe(before.length - 1024);
  });

  it('starts again when the file was cut or rewritten', async () => {
    const { cursor } = await follow(sourceOf('a.jsonl', jsonl(claude)));
    const after = async (records) => (await follow(sourceOf('a', jsonl(records)), cursor)).events;
    expect(await after(claude.slice(0, 1))).toHaveLength(1);
    expect(await after([user('earlier'), ...claude])).toHaveLength(4);
  });

  it('keeps secrets and private text out of the cursor', async () => {
    const [request] = tool('Bash', { command: 'PASSWORD=walrus go <private>walrus</private>' }, '');
    const { cursor } = await follow(sourceOf('a.jsonl', jsonl([request])));
    expect(JSON.stringify(cursor)).toContain('PASSWORD=[REDACTED] go"');
  });
});

it("finds the clients' transcript folders", () => {
  const env = { CODEX_HOME: '/opt/codex' };
  const host = { platform: 'linux', home: '/home/ada', projectRoot: '/work/my shop', env };
  const [projects] = transcriptFolders('claude', host);
  const names = ['-work-my-shop/a.jsonl', '-work-my-shop-api', '-work-my-shopping', '-work'];
  expect(projects.path).toBe('/home/ada/.claude/projects');
  expect(names.filter(projects.mayBelong)).toEqual(names.slice(0, 2));
  const [sessions] = transcriptFolders('codex', host);
  expect(sessions.path).toBe('/opt/codex/sessions');
  const paths = ['2026/03', '2026/03/14/rollout-a.jsonl.zst', '2026/notes.txt'];
  expect(paths.filter(sessions.mayBelong)).toEqual(paths.slice(0, 2));
});
