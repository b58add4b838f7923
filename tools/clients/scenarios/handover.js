// What one agent learned, another gets.
import assert from 'node:assert/strict';
import { breakProject, FIRST_PROMPT, firstSteps, injected, RULE } from '../story.js';
import { SECOND_PROMPT, secondSteps } from '../story.js';

export const clients = ['gemini'];
export const guest = 'claude';

export async function run(stage) {
  const other = await stage.withClient(guest);
  await stage.zaxy('init');
  await stage.converse(FIRST_PROMPT, firstSteps(stage));
  breakProject(stage);
  const { requests } = await other.converse(SECOND_PROMPT, secondSteps(other));
  const told = injected(requests.at(-1)).join('\n');
  assert.match(told, new RegExp(RULE));
  assert.match(told, /Mended by editing total\.js/);
}
