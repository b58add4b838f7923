import { expect, it } from 'vitest';
import { openWorkspace } from '../../test/workspace.js';

const secondsAgo = (seconds) => new Date(Date.now() - 1000 * seconds).toISOString();
const turn = (fields) => ({
  type: 'transcript.turn',
  actor: 'user',
  payload: { role: 'user', content: 'Fix the cart.', ...fields },
});
const transcribed = (age) =>
  turn({ record_id: `claude-code:${age}`, observed_at: secondsAgo(age) });

it.each([
  ['an old transcript', false, () => transcribed(86_400)],
  ['a transcript of a minute ago', false, () => transcribed(60)],
  ['a transcript with no times', false, () => turn({ record_id: 'chat:1' })],
  ['a typed rule', false, () => ({ type: 'rule.declared', actor: 'user', payload: { rule: 'a' } })],
  ["a hook's turn", true, () => turn({ record_id: 'claude-code:1', provisional: true })],
  ['a turn that a program appends', true, () => turn({})],
  ['a start', true, () => ({ type: 'hook.session_started', actor: 'zaxy-hook', payload: {} })],
])('says whether %s is a capture: %s', async (_, isCapture, draft) => {
  const { session } = await openWorkspace();
  await session.append(draft());
  const { timestamp } = await session.resolve('e1');
  const { last_capture: time } = await session.usage();
  expect(time && Date.parse(time)).toBe(isCapture ? Date.parse(timestamp) : null);
  const { checks } = await session.doctor();
  expect(checks.find(({ name }) => name === 'capture').status).toBe(isCapture ? 'ok' : 'warning');
});
