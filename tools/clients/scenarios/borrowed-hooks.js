// Copilot also runs the hooks that a project has for Claude Code, with payloads of its own.
import assert from 'node:assert/strict';
import { FIRST_WORK, SECOND_WORK, tellStory, workIn } from '../story.js';
import { injected, RULE, SECOND_PROMPT, secondSteps } from '../story.js';

export const clients = ['copilot'];

export async function run(stage) {
  await stage.zaxy('init', '--preset', 'local-claude', '--hook-scope', 'local');
  await tellStory(stage);

  await stage.init('copilot');
  const { requests } = await stage.converse(SECOND_PROMPT, secondSteps(stage));
  assert.equal(injected(requests[0]).filter((text) => text.includes(RULE)).length, 1);
  assert.deepEqual(workIn(stage.events()), [...FIRST_WORK, ...SECOND_WORK, ...SECOND_WORK]);
}
