import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { filesHolding, scratchDir } from '@zaxy/tools/testing';
import { expect, it, onTestFinished, vi } from 'vitest';
import { openSession } from '../../test/workspace.js';

async function withTwoConversations() {
  const opened = await openSession();
  const at = (conversation, day) => ({ conversation, observed_at: `2025-03-0${day}T18:00:00Z` });
  await opened.say('the heron salary list', at('payroll', 1));
  await opened.append('command.completed', { command: 'cat ibis.csv', ...at('payroll', 2) });
  await opened.say('the egret salary list', at('lunch', 3));
  await opened.session.checkout('who is on the heron list?');
  await opened.decide('Count the plover');
  const left = () =>
    ['heron', 'ibis', 'egret', 'plover'].filter(
      (bird) => filesHolding(opened.cwd, bird).length > 0,
    );
  return { ...opened, left };
}

it.each([
  [{ conversation: 'payroll' }, ['egret', 'plover']],
  [{ matching: 'payroll' }, ['egret', 'plover']],
  [{ until: '2025-03-02' }, ['egret', 'plover']],
  [{ since: '2025-03-02', until: '2025-03-03T17:00:00Z' }, ['heron', 'egret', 'plover']],
  [{ since: '2025-04-01' }, ['heron', 'ibis', 'egret']],
  [{ conversation: 'payroll', since: '2 March 2025' }, ['heron', 'egret', 'plover']],
  [{ conversation: 'lunch', matching: 'salary' }, ['heron', 'ibis', 'plover']],
  [{ conversation: 'payroll', since: '2025-04-01' }, ['heron', 'ibis', 'egret', 'plover']],
])('forgets %j, by when things happened', async (request, kept) => {
  const { session, left } = await withTwoConversations();
  expect(await session.forget(request)).toMatchObject({ complete: true });
  expect(left()).toEqual(kept);
  expect((await session.verify()).ok).toBe(true);
});

it('says where the text stays outside the scope', async () => {
  const { session } = await withTwoConversations();
  const { warnings } = await session.forget({ conversation: 'lunch', matching: 'salary' });
  expect(warnings).toEqual([expect.stringContaining('also in e1.')]);
});

it.each([{ conversation: ' ' }, { since: 'soon' }, { since: '2025-03-03', until: '2025-03-01' }])(
  'refuses %j, and erases nothing',
  async (request) => {
    const { session, left } = await withTwoConversations();
    await expect(session.forget(request)).rejects.toMatchObject({ code: 'invalid_request' });
    expect(left()).toHaveLength(4);
  },
);

it('refuses a conversation that it never had, but not one that it has erased', async () => {
  const { session } = await withTwoConversations();
  await expect(session.forget({ conversation: 'pay' })).rejects.toMatchObject({
    code: 'not_found',
  });
  await session.forget({ conversation: 'payroll' });
  expect((await session.forget({ conversation: 'payroll' })).status).toBe('nothing_to_erase');
});

it.each([
  [{ conversation: 'payroll' }, ['other', 'resumed']],
  [{ matching: 'payroll' }, ['other', 'resumed']],
  [{ since: '2025-03-01', until: '2025-03-01' }, ['other', 'resumed', 'second']],
  [{ matching: 'heron' }, ['first', 'other', 'resumed', 'second']],
])('after forgetting %j, imports only %j of what hooks had missed', async (request, imported) => {
  const { session, contents } = await withTwoConversations();
  await session.forget(request);
  const path = join(scratchDir(), 'chat.jsonl');
  const turns = [
    ['payroll', '2025-03-01T18:05:00Z', 'first'],
    ['payroll', '2025-03-02T18:05:00Z', 'second'],
    ['payroll', new Date(Date.now() + 1).toISOString(), 'resumed'],
    ['walk', '2025-03-01T18:05:00Z', 'other'],
  ].map(([conversation, timestamp, word]) =>
    JSON.stringify({ conversation, timestamp, role: 'user', content: `stork ${word}` }),
  );
  writeFileSync(path, turns.join('\n'));
  await session.import([path]);
  const found = (await contents('stork')).flatMap((text) => /stork (\w+)/.exec(text)?.[1] ?? []);
  expect(found.sort()).toEqual(imported);
});

it('previews when things happened, and says that a bare day is not the local one', async () => {
  vi.stubEnv('TZ', 'America/Los_Angeles');
  onTestFinished(() => void vi.unstubAllEnvs());
  const { session } = await withTwoConversations();
  const day = { since: '2025-03-03', until: '2025-03-03', preview: true };
  expect(await session.forget(day)).toMatchObject({
    events: [{ happened_at: expect.stringMatching(/^2025-03-03T18:00/) }],
    warnings: [expect.stringMatching(/UTC.*from 2025-03-03T00:00.* until 2025-03-03T23:59/)],
  });
});
