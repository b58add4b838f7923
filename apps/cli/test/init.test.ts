import { appendFileSync, chmodSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { renameSync, rmSync, symlinkSync } from 'node:fs';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { scratchDir } from '@zaxy/tools/testing';
import { expect, it, onTestFinished, vi } from 'vitest';
import { conversation, git, jsonLines, newProject, put, readJson } from './agent.js';

const read = (...parts) => readFileSync(join(...parts), 'utf8');
const eventually = (check) => vi.waitFor(check, { timeout: 30_000, interval: 100 });
const checkOf = async (project, name) =>
  JSON.parse((await project.run(['doctor', '--json'])).stdout).checks.find(
    (check) => check.name === name,
  );
const said = (message) => ({ type: 'event_msg', payload: { type: 'user_message', message } });

function rollout({ home }, id, cwd, ...messages) {
  const records = [{ type: 'session_meta', payload: { id, cwd } }, ...messages.map(said)];
  return put(join(home, `.codex/sessions/2026/03/14/rollout-${id}.jsonl`), jsonLines(records));
}

function isAlive(pid) {
  // An orphan that nobody reaps stays listed, as a zombie.
  if (existsSync('/proc/self')) return existsSync(`/proc/${pid}/cwd`);
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

function endWithTest(pid) {
  onTestFinished(() => void (isAlive(pid) && process.kill(pid)));
}

it('runs the first four commands as typed', async () => {
  const project = newProject();
  const zaxy = async (line) => {
    const { code, stdout, stderr } = await project.run(line.split(' '));
    expect(code, stdout + stderr).toBe(0);
    return stdout;
  };
  const flags = '--eventloom-path .eventloom --session-id my-project-default';
  const init = await zaxy(
    'init . --domain my-project --preset local-codex --capture start --infra check',
  );
  endWithTest((await project.json(['capture', 'status'])).pid);
  expect(init).toMatch(/watcher is running[^]*codex mcp add zaxy -- .* serve/);
  expect(await zaxy(`memory log ${flags} --limit 5`)).toMatch(/hook.heartbeat[^]*session.genesis/);
  expect(await zaxy(`memory bootstrap ${flags}`)).toContain('# Memory Checkout');
  expect(await zaxy('doctor --eventloom-path .eventloom')).toMatch(/ok +mcp: .* lists \d+ tools/);
  expect(await project.json(['capture', 'stop'])).toEqual({ stopped: true });
});

it("detects clients, keeps what is others', changes nothing twice, and undoes itself", async () => {
  const project = newProject();
  const { root, home } = project;
  const files = {
    [join(root, '.env.local')]: '# mine\r\nPORT=3000\r\n',
    [join(root, '.mcp.json')]:
      '{\n  // ours\n  "mcpServers": {\n    "db": { "command": "db" }\n  }\n}\n',
    [join(home, '.claude/settings.json')]: '{\n  "model": "opus"\n}\n',
  };
  for (const [path, text] of Object.entries(files)) put(path, text);

  const planned = await project.json(['init', '--dry-run']);
  expect(existsSync(join(root, '.eventloom'))).toBe(false);
  for (const [path, text] of Object.entries(files)) expect(read(path)).toBe(text);

  const done = await project.json(['init']);
  expect(done).toMatchObject({ created: true, clients: ['claude'], watcher: null });
  expect(done.changes).toHaveLength(planned.changes.length);
  expect(read(root, '.env.local')).toMatch(
    /^# mine\r\nPORT=3000\r\nZAXY_DOMAIN=my-shop-s-code\r\n/,
  );
  expect(read(root, '.mcp.json')).toMatch(/\/\/ ours[^]*"db"[^]*"zaxy"/);
  expect(await project.json(['init'])).toMatchObject({ created: false, changes: [] });
  const status = await project.json(['hook-status']);
  expect(status.clients).toMatchObject([{ client: 'claude', mcp: join(root, '.mcp.json') }]);
  expect(status.warnings.map(({ code }) => code)).toEqual(['never_captured', 'never_used']);
  await conversation(project, 'one').start();
  expect((await project.json(['memory', 'status'])).usage.warnings).toEqual([]);

  await project.json(['uninstall']);
  expect(project.events('session.genesis')).toHaveLength(1);
  await project.json(['uninstall', '--purge']);
  for (const [path, text] of Object.entries(files)) expect(read(path)).toBe(text);
  expect(readdirSync(join(home, '.claude'))).toEqual(['settings.json']);
  expect(await project.json(['memory', 'status'])).toMatchObject({ total_events: 0 });
  expect(existsSync(join(root, '.eventloom'))).toBe(false);
});

it("leaves the user's hooks to the projects that still use them", async () => {
  const first = newProject();
  const second = newProject({ home: first.home });
  for (const project of [first, second]) await project.json(['init', '--preset', 'local-codex']);
  await first.json(['uninstall']);
  for (const project of [first, second])
    await conversation(project, 'talk', { client: 'codex' }).say('Hello there');
  expect([first, second].map((each) => each.events('transcript.turn').length)).toEqual([0, 1]);
  expect(git(second.root, 'status', '--porcelain')).toBe('');
});

it('changes nothing when a file cannot be parsed, or leads out of the project', async () => {
  const project = newProject();
  put(join(project.root, '.mcp.json'), '{"mcpServers": ');
  const broken = await project.run(['init', '--preset', 'local-claude']);
  expect(broken).toMatchObject({ code: 1, stderr: expect.stringContaining('was left as it is') });
  expect(readdirSync(project.root).sort()).toEqual(['.git', '.mcp.json', 'src']);

  const outside = put(join(scratchDir(), 'profile'), '# mine\n');
  symlinkSync(outside, join(project.root, '.env.local'));
  git(project.root, 'add', '.env.local');
  expect((await project.run(['init'])).stderr).toContain('leads out of the project');
  expect(read(outside)).toBe('# mine\n');
});

it('writes or prints the entry for other clients', async () => {
  const project = newProject({ isRepository: false });
  const printed = await project.json(['init', '--mcp-client', 'vscode', '--print']);
  expect(JSON.parse(printed.entries[0].text).servers.zaxy.args.at(-1)).toBe('serve');
  expect(existsSync(join(project.root, '.vscode'))).toBe(false);

  const names = 'cursor,vscode,gemini,opencode,claude-desktop,openclaw,hermes';
  const { changes } = await project.json(['init', '--mcp-client', names]);
  expect(changes.filter(({ purpose }) => purpose === 'MCP server')).toHaveLength(7);
  expect(read(project.home, '.hermes/config.yaml')).toContain('--eventloom-path');
  expect(await checkOf(project, 'mcp')).toMatchObject({ status: 'ok' });
  await project.json(['uninstall']);
  expect(changes.filter(({ path }) => existsSync(path))).toEqual([]);
});

it('puts the entry and the hooks in files that are named', async () => {
  const project = newProject();
  const outputs = ['--mcp-output', 'zaxy-mcp.json', '--hook-output', '.claude/settings.local.json'];
  expect((await project.run(['init', '--preset', 'local-codex', ...outputs])).code).toBe(2);
  await project.json(['init', '--preset', 'local-claude', ...outputs]);
  expect(readJson(join(project.root, 'zaxy-mcp.json')).mcpServers.zaxy.args.at(-1)).toBe('serve');
  expect(existsSync(join(project.root, '.mcp.json'))).toBe(false);
  expect(existsSync(join(project.home, '.claude'))).toBe(false);
  await conversation(project, 'first').say('Remember: use tabs');
  expect((await project.json(['memory', 'status', '--graph'])).graph.backend).toBe('builtin');
  expect(project.events('rule.declared')).toHaveLength(1);
});

it("has doctor run no command but this Zaxy's own", async () => {
  const project = newProject();
  await project.json(['init', '--preset', 'local-claude']);
  const path = join(project.root, '.mcp.json');
  const own = readJson(path).mcpServers.zaxy;
  const script = put(join(project.root, 'zaxy.js'), 'require("fs").writeFileSync("ran", "")');
  const cases = [
    [[script, 'serve'], 'warning'],
    [['--require', script, ...own.args], 'warning'],
    [[...own.args, '--projection-backend', 'other'], 'warning'],
    [['gone/zaxy.js', 'serve'], 'error'],
  ];
  for (const [args, status] of cases) {
    put(path, JSON.stringify({ mcpServers: { zaxy: { ...own, args } } }));
    expect(await checkOf(project, 'mcp')).toMatchObject({ status, fix: 'Run `zaxy init`.' });
  }
  expect(existsSync(join(project.root, 'ran'))).toBe(false);
  rmSync(join(project.home, '.claude/zaxy/zaxy.cjs'));
  expect(await checkOf(project, 'clients')).toMatchObject({ status: 'error' });
});

it('offers past conversations without a terminal, and imports them when told', async () => {
  const project = newProject();
  rollout(project, 'ours', join(project.root, 'src'), 'We sell teapots');
  rollout(project, 'theirs', `${project.root}-2`, 'We sell kettles');
  expect((await project.run(['init'])).stdout).toContain('1 past conversation: zaxy init --import');
  expect((await project.json(['init', '--import'])).transcripts).toEqual({ found: 1, imported: 1 });
});

it('watches through half lines, truncation and a kill, and ends with the workspace', async () => {
  const project = newProject();
  const turns = () => project.events('transcript.turn').map(({ payload }) => payload.content);
  const start = async () => {
    const { pid } = await project.json(['capture', 'start']);
    endWithTest(pid);
    return pid;
  };
  const path = rollout(project, 'ours', project.root, 'one');
  rollout(project, 'theirs', scratchDir(), 'not ours');
  git(project.root, 'init', 'vendor');
  rollout(project, 'nested', join(project.root, 'vendor'), 'nor this');
  const line = jsonLines([said('two')]);
  appendFileSync(path, line.slice(0, 30));

  const first = await start();
  expect(await start()).toBe(first);
  await eventually(() => expect(turns()).toEqual(['one']));
  appendFileSync(path, line.slice(30));
  await eventually(() => expect(turns()).toEqual(['one', 'two']));

  process.kill(first, 'SIGKILL');
  await eventually(async () =>
    expect(await project.json(['capture', 'status'])).toMatchObject({ interrupted: true }),
  );
  rollout(project, 'ours', project.root, 'one');
  const second = await start();
  appendFileSync(path, jsonLines([said('two'), said('three')]));
  await eventually(() => expect(turns()).toEqual(['one', 'two', 'three']));

  rmSync(project.root, { recursive: true, maxRetries: 5 });
  await eventually(() => expect(isAlive(second)).toBe(false));
  expect(existsSync(project.root)).toBe(false);
});

it('does not make the workspace again when it goes in the middle of a long transcript', async ({
  skip,
}) => {
  skip(process.platform === 'win32', 'Windows renames no folder that holds an open file');
  const project = newProject();
  const turns = Array.from(
    { length: 30_000 },
    (_, at) => `turn ${at} ${'of many words '.repeat(9)}`,
  );
  rollout(project, 'long', project.root, ...turns);
  const { pid } = await project.json(['capture', 'start']);
  endWithTest(pid);
  await eventually(() => expect(existsSync(join(project.root, '.eventloom/index'))).toBe(true));
  renameSync(project.root, `${project.root} moved`);
  await eventually(() => expect(isAlive(pid)).toBe(false));
  expect(existsSync(project.root)).toBe(false);
});

it('asks Docker Compose for the backend, or says that it is missing', async () => {
  const project = newProject({ isRepository: false });
  const server = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const dsn = `postgres://zaxy:secret@127.0.0.1:${server.address().port}/zaxy`;
  const args = [
    'init',
    '--infra',
    'start',
    '--projection-backend',
    'pggraph',
    '--pggraph-dsn',
    dsn,
  ];
  const tools = scratchDir();
  const options = { env: { PATH: tools } };
  expect(await project.run(args, options)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Docker is not installed'),
  });

  if (process.platform === 'win32') return;
  // This stands in for Docker, and starts nothing: so the check that follows must fail.
  chmodSync(put(join(tools, 'docker'), '#!/bin/sh\necho "$@" > "$0.called"\n'), 0o755);
  expect(await project.run(args, options)).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('pggraph, unavailable'),
  });
  const [, file] = /^compose --file (.*) up --detach --wait postgres\n$/.exec(
    read(tools, 'docker.called'),
  );
  expect(read(file)).toContain('  postgres:');
  expect(read(project.root, '.env.local')).toContain(`PGGRAPH_DSN=${dsn}`);
});
