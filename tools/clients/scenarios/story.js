// From `init` to `uninstall`: what one conversation learns, the next is told.
import assert from 'node:assert/strict';
import { FIRST_WORK, forgetAll, injected, SECOND_WORK, tellStory, workIn } from '../story.js';

const WORK = [...FIRST_WORK, ...SECOND_WORK];

export async function run(stage, client) {
  await stage.init(client);
  await tellStory(stage);

  const { checks } = JSON.parse(await stage.zaxy('doctor', '--json'));
  const faults = checks.filter(({ status }) => status !== 'ok');
  assert.deepEqual(faults, []);

  assert.match(await stage.importPast(client), /from 2 past conversations/);
  assert.deepEqual(workIn(stage.events()), WORK);
  const echoes = stage
    .events()
    .filter(({ payload }) => /zaxy-memory|\[e\d+#/.test(JSON.stringify(payload)));
  assert.deepEqual(echoes, []);

  await stage.zaxy('uninstall');
  const before = stage.events();
  const { output, requests } = await stage.converse('Say hello.', [{ text: 'Hello there.' }]);
  assert.match(output, /Hello there\./);
  assert.deepEqual(injected(requests[0]), []);
  assert.deepEqual(stage.events(), before);

  // The transcripts alone tell the same as the hooks did.
  forgetAll(stage);
  await stage.importPast(client);
  assert.deepEqual(workIn(stage.events()), [
    ...WORK,
    'user: Say hello.',
    'assistant: Hello there.',
  ]);
}
