// Codex trusts a hook by its place and its text. Zaxy must report that, and disturb nobody's.
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export const clients = ['codex'];

const OWN_HOOK = 'echo mine';
const UNTRUSTED = /does not trust Zaxy's hooks.*\/hooks/s;

export async function run(stage) {
  const { listHooks, trustHooks, afterInit } = stage.driver;
  const init = () => stage.zaxy('init', '--preset', 'local-codex');
  const doctor = () => stage.run(['zaxy', 'doctor'], { mayFail: true });
  const statuses = async (isOwn) => {
    const hooks = (await listHooks(stage)).filter(
      ({ command }) => (command === OWN_HOOK) === isOwn,
    );
    return [...new Set(hooks.map(({ trustStatus }) => trustStatus))];
  };

  const printed = await init();
  assert.match(printed, UNTRUSTED);
  assert.match(await doctor(), UNTRUSTED);
  assert.deepEqual(await statuses(false), ['untrusted']);
  assert.ok(!existsSync(join(stage.project, '.codex')));

  const path = join(stage.home, '.codex', 'hooks.json');
  const file = JSON.parse(readFileSync(path, 'utf8'));
  file.hooks.Stop.push({ hooks: [{ type: 'command', command: OWN_HOOK }] });
  stage.write(path, file);
  await afterInit(stage, printed);
  assert.doesNotMatch(await init(), /does not trust|codex mcp add/);
  assert.doesNotMatch(await doctor(), /does not trust/);
  const { output } = await stage.converse('Say hello.', [{ text: 'Hello.' }]);
  assert.doesNotMatch(output, /project-local configuration/);

  // As if another Node had installed them.
  stage.write(path, readFileSync(path, 'utf8').replaceAll(process.execPath, '/gone/bin/node'));
  await trustHooks(stage);
  assert.match(await init(), UNTRUSTED);
  assert.deepEqual(await statuses(false), ['modified']);
  assert.deepEqual(await statuses(true), ['trusted']);

  await stage.zaxy('uninstall');
  assert.deepEqual(await statuses(false), []);
  assert.deepEqual(await statuses(true), ['trusted']);
}
