import { spawn } from 'node:child_process';
import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';

const configOf = (stage) => join(stage.home, '.codex', 'config.toml');

export function setUp(stage, url) {
  stage.write(
    configOf(stage),
    `model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false

[model_providers.scripted]
name = "scripted"
base_url = "${url}/v1"
env_key = "SCRIPTED_KEY"
wire_api = "responses"
`,
  );
  return { SCRIPTED_KEY: 'made-up' };
}

/** Each hook with its `key`, `command`, `currentHash` and `trustStatus`, as Codex sees them. */
export async function listHooks(stage) {
  const server = spawn('codex', ['app-server'], {
    cwd: stage.project,
    env: { ...stage.env, ...stage.clientEnv },
    stdio: ['pipe', 'pipe', 'ignore'],
  });
  const send = (message) => server.stdin.write(`${JSON.stringify(message)}\n`);
  try {
    send({ id: 1, method: 'initialize', params: { clientInfo: { name: 'trial', version: '1' } } });
    for await (const line of createInterface(server.stdout)) {
      const { id, result } = JSON.parse(line);
      if (id === 2) return result.data.flatMap(({ hooks }) => hooks);
      if (id !== 1) continue;
      send({ method: 'initialized' });
      send({ id: 2, method: 'hooks/list', params: { cwds: [stage.project] } });
    }
    throw new Error('Codex did not list its hooks.');
  } finally {
    server.kill();
  }
}

/** What "Trust all" in Codex's own dialog writes. */
export async function trustHooks(stage) {
  for (const { key, currentHash } of await listHooks(stage)) {
    const table = `[hooks.state.${JSON.stringify(key)}]\n`;
    const [before, after] = readFileSync(configOf(stage), 'utf8').split(table);
    // A plugin's hook has a second hash, of the plugin's files.
    const [hash, files] = currentHash.split('/');
    const entry = `${table}trusted_hash = "${hash}"\n${files ? `trusted_content_hash = "${files}"\n` : ''}`;
    if (after === undefined) appendFileSync(configOf(stage), `\n${entry}`);
    else
      stage.write(configOf(stage), `${before}${entry}${after.replace(/^(?:trusted_.*\n)*/, '')}`);
  }
}

/** The steps that `init` leaves to the user. */
export async function afterInit(stage, printed) {
  const [add] = /codex mcp add .*/.exec(printed) ?? [];
  if (add) await stage.client(['sh', '-c', add]);
  await trustHooks(stage);
}

export const command = (prompt) => ['codex', 'exec', '-s', 'workspace-write', prompt];

const script = (tool, input) => ({
  name: 'exec',
  input: `text(await tools.${tool}(${JSON.stringify(input)}))`,
});

export const shell = (line) => script('exec_command', { cmd: line, login: false });

export function edit(path, before, after) {
  const line = readFileSync(path, 'utf8').trim();
  const change = `@@\n-${line}\n+${line.replace(before, after)}`;
  return [
    script('apply_patch', `*** Begin Patch\n*** Update File: ${path}\n${change}\n*** End Patch`),
  ];
}

export const memoryTool = (name, input) => [script(`mcp__zaxy__${name}`, input)];

export const delegate = (task) => [
  {
    namespace: 'collaboration',
    name: 'spawn_agent',
    input: { task_name: 'audit', message: task, fork_turns: 'none' },
  },
  { namespace: 'collaboration', name: 'wait_agent', input: { timeout_ms: 60_000 } },
];
