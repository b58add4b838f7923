import { filesHolding } from '@zaxy/tools/testing';
import { expect, it } from 'vitest';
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
  [{ conversation: 'pay' }, ['heron', 'ibis', 'egret', 'plover']],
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
