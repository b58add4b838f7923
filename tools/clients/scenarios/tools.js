// With nobody to ask, an agent can read and append, cannot erase, and cannot retire a rule unseen.
import assert from 'node:assert/strict';
import { injected, RULE, workIn } from '../story.js';

export const clients = ['claude', 'codex', 'gemini', 'opencode', 'copilot', 'openclaw'];
/** The others, as they are run here, ask about no tool at all. */
const ASKING = ['claude', 'codex', 'gemini'];

const CHANGE = 'Or use dollars if that is simpler.';
const DECISION = 'Amounts are floating-point dollars';

export async function run(stage, client) {
  await stage.init(client);
  const use = (name, input) => stage.driver.memoryTool(name, input).map((call) => ({ call }));
  // A quote is refused unless this very prompt is in the log already.
  const quotes = [{ citation: 'latest', text: CHANGE }];
  const payload = { decision: DECISION, supersedes: RULE, quotes };
  await stage.converse(`Remember: ${RULE}\n\n${CHANGE}`, [
    ...use('memory_checkout', { query: 'How do we keep an amount?' }),
    ...use('memory_append', { event_type: 'decision.made', actor: 'user', payload }),
    ...(ASKING.includes(client)
      ? use('memory_forget', { matching: 'floating', confirm: true })
      : []),
    { text: 'Recorded.' },
  ]);
  const events = stage.events();
  assert.equal(events.filter(({ type }) => type === 'memory.checkout.completed').length, 1);
  assert.equal(events.filter((event) => event.payload.decision === DECISION).length, 1);
  assert.deepEqual(workIn(events), [
    `user rule: ${RULE}`,
    `user: ${CHANGE}`,
    'assistant: Recorded.',
  ]);
  assert.deepEqual(
    events.filter(({ type }) => type === 'tool.call.completed'),
    [],
  );

  const next = await stage.converse('Good morning.', [{ text: 'Good morning.' }]);
  assert.match(injected(next.requests[0]).join('\n'), new RegExp(`No longer in force: "${RULE}"`));
}
