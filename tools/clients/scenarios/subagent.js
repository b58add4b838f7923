// A subagent is told the rules, and its answer is kept once.
import assert from 'node:assert/strict';
import { CHECK, injected, RULE, workIn } from '../story.js';

export const clients = ['claude', 'codex', 'opencode', 'copilot'];

const TASK = 'Find out how postage is rounded';
const ANSWER = 'Postage is rounded half to even in total.js.';

export async function run(stage, client) {
  await stage.init(client);
  await stage.converse(`Remember: ${RULE}`, [{ text: 'Noted.' }]);
  const steps = [...stage.driver.delegate(TASK).map((call) => ({ call })), { text: 'It is done.' }];
  const { requests } = await stage.converse('Have a helper audit the shop.', steps, {
    task: TASK,
    steps: [{ call: stage.driver.shell(CHECK) }, { text: ANSWER }],
  });
  const first = requests.find(({ isSubagent }) => isSubagent);
  assert.match(injected(first).join('\n'), new RegExp(RULE));

  const assertKeptOnce = () => {
    const events = stage.events();
    const answers = events.filter(({ payload }) => JSON.stringify(payload).includes(ANSWER));
    assert.equal(answers.length, 1, JSON.stringify(answers, null, 2));
    const work = workIn(events).filter((line) => line.includes(CHECK) || line.includes(TASK));
    assert.deepEqual(work, [`failed 3: ${CHECK}`]);
  };
  assertKeptOnce();
  await stage.importPast(client);
  assertKeptOnce();
  assert.match(
    await stage.zaxy('memory', 'checkout', 'How is postage rounded?'),
    /subagent.*half to even/,
  );
}
