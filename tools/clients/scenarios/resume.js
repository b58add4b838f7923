// A resumed conversation still has its earlier prompt, and nothing is stored again.
import assert from 'node:assert/strict';
import { injected, RULE, workIn } from '../story.js';

const FLAGS = {
  claude: ['--continue'],
  gemini: ['--resume', 'latest'],
  opencode: ['--continue'],
  copilot: ['--continue'],
  pi: ['--continue'],
};
export const clients = Object.keys(FLAGS);

const EARLIER = 'Count the herons.';

export async function run(stage, client) {
  await stage.init(client);
  await stage.converse(`Remember: ${RULE}`, [{ text: 'Noted.' }]);
  await stage.converse(EARLIER, [{ text: 'Three.' }]);
  stage.model.play([{ text: 'Four.' }]);
  await stage.client([...stage.driver.command('And now?'), ...FLAGS[client]]);
  const [request] = stage.model.requests;
  const told = injected(request);
  assert.match(told.join('\n'), new RegExp(RULE));
  const clientsOwn = told.reduce((words, text) => words.replace(text, ''), request.words);
  assert.ok(clientsOwn.includes(EARLIER), 'The client lost the earlier prompt.');
  await stage.importPast(client);
  const turns = ['assistant: Noted.', `user: ${EARLIER}`, 'assistant: Three.', 'user: And now?'];
  assert.deepEqual(workIn(stage.events()), [`user rule: ${RULE}`, ...turns, 'assistant: Four.']);
}
