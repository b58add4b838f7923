// The plugin on a machine that has no Zaxy: alone, beside `init`, and removed again.
import assert from 'node:assert/strict';
import { appendFileSync, existsSync, readdirSync, rmSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { startRegistry } from '../../testing/registry.js';
import { injected, RULE, tellStory, workIn } from '../story.js';

export const clients = ['claude', 'codex'];

const REPOSITORY = join(import.meta.dirname, '../../..');
const PLUGIN = 'zaxy@zaxy';
const DECISION = 'Postage is a flat rate';
const HELLO = ['Say hello.', [{ text: 'Hello there.' }]];

const WAYS = {
  claude: {
    install: 'install',
    prefix: 'mcp__plugin_zaxy_zaxy__',
    switchOff: (stage) => stage.client(['claude', 'plugin', 'disable', PLUGIN, '--scope', 'local']),
    switchOn: (stage) => rmSync(join(stage.project, '.claude'), { recursive: true }),
  },
  codex: {
    install: 'add',
    prefix: 'mcp__zaxy__',
    switchOff(stage) {
      const [own, users] = [stage.project, stage.home].map((top) =>
        join(top, '.codex/config.toml'),
      );
      stage.write(own, `plugins."${PLUGIN}".enabled = false\n`);
      appendFileSync(users, `\n[projects."${stage.project}"]\ntrust_level = "trusted"\n`);
    },
    switchOn: (stage) => rmSync(join(stage.project, '.codex'), { recursive: true }),
  },
};

/** The steps that call one of Zaxy's tools, under the name that it has with this prefix. */
function calling(stage, prefix, name, input) {
  const calls = JSON.stringify(stage.driver.memoryTool(name, input));
  return JSON.parse(calls.replaceAll('mcp__zaxy__', prefix)).map((call) => ({ call }));
}

/** The checkout tools that the model can call. Codex names them only to a script. */
async function checkoutTools(stage, client) {
  const list = { name: 'exec', input: 'text(ALL_TOOLS.map(({ name }) => name).join(" "))' };
  const steps = [...(client === 'codex' ? [{ call: list }] : []), { text: 'Those are all.' }];
  const { requests } = await stage.converse('List your tools.', steps);
  return [...new Set(requests.at(-1).words.match(/\bmcp__\w+memory_checkout\b/g))];
}

async function install(stage, client) {
  if (client === 'claude')
    for (const path of [REPOSITORY, join(REPOSITORY, 'plugins', 'zaxy')])
      await stage.client(['claude', 'plugin', 'validate', '--strict', path]);
  await stage.client([client, 'plugin', 'marketplace', 'add', REPOSITORY]);
  await stage.client([client, 'plugin', WAYS[client].install, PLUGIN]);
  await stage.driver.trustHooks?.(stage);
}

async function saysWhatIsMissing(stage, data) {
  const { output, requests } = await stage.converse(...HELLO);
  assert.match(output, /Hello there\./);
  assert.match(requests[0].words, /could not install Zaxy \(.*E404\)\. Run: npm i -g @zaxy\/cli/);
  assert.deepEqual(stage.events(), []);
  // It would try again in an hour.
  for (const name of readdirSync(data)) rmSync(join(data, name), { recursive: true });
}

async function usesTheTools(stage, client) {
  const { prefix } = WAYS[client];
  const append = { event_type: 'decision.made', actor: 'agent', payload: { decision: DECISION } };
  const { requests } = await stage.converse('Settle the postage.', [
    ...calling(stage, prefix, 'memory_append', append),
    ...calling(stage, prefix, 'memory_checkout', { query: 'How is postage charged?' }),
    ...calling(stage, prefix, 'memory_reflect', {}),
    ...calling(stage, prefix, 'memory_invalidate', {
      entity_name: DECISION,
      entity_type: 'decision',
    }),
    { text: 'Settled.' },
  ]);
  assert.match(requests[0].words, /zaxy:memory/, 'The skill must be listed.');
  assert.match(requests.at(-1).words, new RegExp(`${DECISION}.*\\[e\\d+#`));
  assert.match(requests.at(-1).words, /often_asked/);
  const events = stage.events();
  assert.equal(events.filter(({ type }) => type === 'decision.made').length, 1);
  const unwanted = (event) =>
    /invalidated/.test(event.type) || /mcp__/.test(JSON.stringify(event.payload));
  assert.deepEqual(events.filter(unwanted), []);
}

async function heedsTheUsersRule(stage) {
  const { prefix } = WAYS.claude;
  const permissions = { ask: [`${prefix}memory_add`] };
  stage.write(join(stage.project, '.claude', 'settings.local.json'), { permissions });
  const steps = calling(stage, prefix, 'memory_add', { key: 'postage', body: DECISION });
  await stage.converse('Note it.', [...steps, { text: 'I may not.' }]);
  assert.ok(!stage.events().some(({ type }) => type === 'note.added'));
}

async function recordsNothing(stage) {
  const before = stage.events();
  const { output, requests } = await stage.converse(...HELLO);
  assert.match(output, /Hello there\./);
  assert.deepEqual(injected(requests[0]), []);
  assert.deepEqual(stage.events(), before);
}

async function firesOnce(stage) {
  const before = stage.events().length;
  const { requests } = await stage.converse('Look around.', [
    { call: stage.driver.shell('ls total.js') },
    { text: 'It is a small shop.' },
  ]);
  assert.equal(requests[0].words.split(RULE).length - 1, 1, 'One briefing must have the rule.');
  const events = stage.events().slice(before);
  assert.deepEqual(workIn(events), [
    'user: Look around.',
    'passed 0: ls total.js',
    'assistant: It is a small shop.',
  ]);
  return events.map(({ type }) => type).sort();
}

export async function run(stage, client) {
  const folders = stage.env.PATH.split(delimiter);
  const bin = folders.find((folder) => existsSync(join(folder, 'zaxy')));
  const zaxy = (...args) => stage.run([join(bin, 'zaxy'), ...args]);
  stage.env.PATH = folders.filter((folder) => folder !== bin).join(delimiter);
  const data = join(stage.home, `.${client}`, 'plugins', 'data', 'zaxy-zaxy');
  const npmrc = join(stage.home, '.npmrc');
  const registry = await startRegistry(dirname(bin));
  try {
    await install(stage, client);
    stage.write(npmrc, `registry=${registry.url}/empty/\n`);
    await saysWhatIsMissing(stage, data);
    stage.write(npmrc, `registry=${registry.url}\n`);
    await tellStory(stage);
  } finally {
    registry.stop();
  }
  assert.match(readdirSync(data).join(), /^cli-[\w.-]+$/);
  await usesTheTools(stage, client);
  if (client === 'claude') await heedsTheUsersRule(stage);
  assert.deepEqual(await checkoutTools(stage, client), [`${WAYS[client].prefix}memory_checkout`]);
  const alone = await firesOnce(stage);
  assert.match(await zaxy('doctor'), new RegExp(`Connected: ${client} \\(MCP and hooks\\)`));

  await WAYS[client].switchOff(stage);
  await recordsNothing(stage);
  assert.doesNotMatch(await zaxy('uninstall', '--dry-run'), /still on/);
  WAYS[client].switchOn(stage);

  const printed = await zaxy('init', '--preset', `local-${client}`);
  await stage.driver.afterInit?.(stage, printed);
  assert.deepEqual(await firesOnce(stage), alone);
  assert.deepEqual(await checkoutTools(stage, client), ['mcp__zaxy__memory_checkout']);
  stage.write(join(stage.project, 'docs', 'notes.txt'), '');
  const inSubfolder = Object.assign(Object.create(stage), { project: join(stage.project, 'docs') });
  assert.deepEqual(await checkoutTools(inSubfolder, client), ['mcp__zaxy__memory_checkout']);
  const { checks } = JSON.parse(await zaxy('doctor', '--json'));
  assert.deepEqual(
    checks.filter(({ status }) => status !== 'ok'),
    [],
  );

  assert.match(await zaxy('uninstall'), /The Zaxy plugin for .* is still on/);
  assert.deepEqual(await firesOnce(stage), alone);
  await stage.client([client, 'plugin', 'remove', PLUGIN]);
  await recordsNothing(stage);
}
