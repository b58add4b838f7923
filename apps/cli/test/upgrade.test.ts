// A project that a release set up and filled must keep working when only the package is replaced.
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync } from 'node:fs';
import { rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { cliJson, connectMcp } from '@zaxy/tools/cli';
import { pack } from '@zaxy/tools/packed';
import { unpack } from '@zaxy/tools/release/unpack';
import { manifestOf } from '@zaxy/tools/release/workspaces';
import { filesHolding, repositoryRoot, scratchDir, sharedPath } from '@zaxy/tools/testing';
import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { conversation, git, jsonLines, newProject, put, readJson } from './agent.js';
import { connectRemote, startListener } from './remote.js';

const releases = sharedPath('releases');
const tarballs = releases ? readdirSync(releases).filter((name) => name.endsWith('.tgz')) : [];

const CLIENTS = ['claude', 'codex'];
const SESSION = 'my-shop-s-code-default';
const RULES = { claude: 'never deploy on Fridays', codex: 'always write the changelog first' };
const [REDIS, SQLITE] = ['Redis', 'SQLite'].map((name) => `Use ${name} for the session cache`);
const QUESTION = 'What do we use for the session cache?';
const SECRET = 'Keep the vault key under the Zanzibar doormat';
const NOTE = 'Backups run at night.';
const OWN_SETTINGS = '{\n  "model": "opus"\n}\n';

/** As npm does it, but offline: the dependencies are links to this repository's. */
function install(tarball, { root }) {
  const folder = join(root, 'node_modules/@zaxy/cli');
  rmSync(join(root, 'node_modules'), { recursive: true, force: true });
  mkdirSync(dirname(folder), { recursive: true });
  renameSync(unpack(tarball, scratchDir()), folder);
  const { bin, dependencies } = manifestOf(folder);
  for (const name of Object.keys(dependencies)) {
    const path = join('node_modules', name);
    mkdirSync(dirname(join(root, path)), { recursive: true });
    symlinkSync(join(repositoryRoot, path), join(root, path), 'junction');
  }
  return join(folder, bin.zaxy);
}

/** The text of each file in which `init` may have connected a client, by path. */
function clientFiles({ root, home }) {
  const paths = [root, home]
    .flatMap((base) => CLIENTS.map((client) => join(base, `.${client}`)))
    .filter(existsSync)
    .flatMap((folder) => readdirSync(folder, { recursive: true, withFileTypes: true }))
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
  return Object.fromEntries(
    [...paths, join(root, '.mcp.json')]
      .filter(existsSync)
      .map((path) => [path, readFileSync(path, 'utf8')]),
  );
}

/** One exchange through each hook. Returns what the start and the prompt injected. */
async function work(project, client, id, prompt) {
  const talk = conversation(project, `${client}-${id}`, { client });
  const injected = { start: await talk.start(), prompt: await talk.say(prompt) };
  const command = `npm run check-${id}`;
  if (client === 'claude') {
    await talk.passes(command, '12 passed');
    await talk.edit('src/auth/token.ts', `lifetime = 90 // ${id}`);
  } else {
    const tool = (tool_name, input, tool_response) =>
      talk.fire('PostToolUse', {
        tool_name,
        tool_input: { command: input },
        tool_response,
        tool_use_id: `call_${id}_${tool_name}`,
      });
    const patch = `*** Begin Patch\n*** Update File: src/auth/token.ts\n@@\n-x\n+${id}\n*** End Patch`;
    await tool('Bash', command, 'Process exited with code 0\nOutput:\n12 passed');
    await tool('apply_patch', patch, 'Success. Updated the following files:\nM src/auth/token.ts');
  }
  await talk.reply(`The ${id} work is done.`);
  expect(talk.stderr).toBe('');
  return injected;
}

const CAPTURED = ['transcript.turn', 'command.completed', 'file.edit.applied'];
const countsOf = (project) => CAPTURED.map((type) => project.events(type).length);

/** Each client's exchange must add its prompt, its reply, a command and an edit, once. */
async function workInEachClient(project, id, prompt) {
  const injected = [];
  for (const client of CLIENTS) {
    const [turns, commands, edits] = countsOf(project);
    injected.push(await work(project, client, id, prompt));
    expect(countsOf(project), client).toEqual([turns + 2, commands + 1, edits + 1]);
  }
  return injected;
}

/** Claude Code's transcript, long enough that the release saves its index. */
function transcript(cwd) {
  const texts = Array.from({ length: 140 }, (_, at) => `Shelf ${at} has been counted.`);
  return [...texts, 'The teapots ship from Rotterdam.'].map((content, at) => ({
    type: 'user',
    sessionId: 'past',
    uuid: `past-${at}`,
    cwd,
    timestamp: new Date(Date.UTC(2025, 1, 1, 0, at)).toISOString(),
    message: { role: 'user', content },
  }));
}

let today;
beforeAll(() => {
  if (releases) today = pack(['@zaxy/cli'], scratchDir()).get('@zaxy/cli');
});

it.skipIf(!releases)('has a release to upgrade from', () => expect(tarballs).not.toEqual([]));

const cases = tarballs.flatMap((name) => ['user', 'local'].map((scope) => [name, scope]));

// Each test goes on from where the one before it left the project.
describe.each(cases)('after an upgrade from %s, with %s hooks', (name, scope) => {
  const init = ['init', '--mcp-client', String(CLIENTS), '--hook-client', String(CLIENTS)];
  if (scope === 'local') init.push('--hook-scope', 'local');
  let project, where, old;
  const zaxy = (...args) => cliJson(args, where);
  const memory = (...args) => zaxy('memory', ...args);
  const decide = (payload) => memory('append', 'decision.made', JSON.stringify(payload));
  const traces = () =>
    filesHolding(project.root, 'zanzibar', 'doormat').filter(
      (path) => !path.startsWith('node_modules'),
    );

  beforeAll(async () => {
    project = newProject();
    const { root, home, env } = project;
    put(join(root, '.gitignore'), 'node_modules\n');
    git(root, 'add', '.gitignore');
    git(root, 'commit', '-m', 'Ignore packages');
    put(join(home, '.claude/settings.json'), OWN_SETTINGS);
    where = { cwd: root, env, bin: install(join(releases, name), project) };

    await zaxy(...init);
    // What `codex mcp add` writes, which `init` leaves to the user.
    const [command, args] = [process.execPath, [where.bin, 'serve']].map((each) =>
      JSON.stringify(each),
    );
    const codexConfig = `[mcp_servers.zaxy]\ncommand = ${command}\nargs = ${args}\n`;
    put(join(home, '.codex/config.toml'), codexConfig);
    old = { codexConfig, files: clientFiles(project) };
    for (const client of CLIENTS)
      await conversation(project, `${client}-old`, { client }).say(`Remember: ${RULES[client]}`);
    await workInEachClient(project, 'old', 'Make the tokens last longer');
    old.transcript = put(join(scratchDir(), 'past.jsonl'), jsonLines(transcript(root)));
    expect((await zaxy('import', old.transcript)).imported).toBeGreaterThan(140);
    old.redis = await decide({ decision: REDIS, valid_from: '2025-01-01' });
    await memory('ref', 'before-sqlite');
    old.sqlite = await decide({ decision: SQLITE, supersedes: REDIS });
    await memory('add', 'backups', NOTE);
    old.token = await zaxy('token', 'create', '--namespace', SESSION);
    old.secret = await decide({ decision: SECRET });
    expect(traces()).not.toEqual([]);
    await memory('forget', old.secret.citation, '--yes');
    old.answer = await memory('checkout', 'Where do the teapots ship from?');
    old.bundle = join(scratchDir(), 'bundle.jsonl');
    await zaxy('export', old.bundle);
    old.events = project.events();
    expect(filesHolding(join(root, '.eventloom/index'), 'rotterdam')).not.toEqual([]);

    install(today, project);
  });

  it('recalls and records through the hooks that the release installed', async () => {
    const launchers = Object.keys(old.files).filter((path) => path.endsWith('zaxy.cjs'));
    expect(launchers).toHaveLength(scope === 'user' ? CLIENTS.length : 0);
    for (const { start, prompt } of await workInEachClient(
      project,
      'new',
      'Where do the teapots ship from?',
    )) {
      for (const rule of Object.values(RULES)) expect(start).toContain(rule);
      expect(prompt).toContain('Rotterdam');
    }
  });

  it('answers as before through the MCP entry that the release wrote', async () => {
    const entry = readJson(join(project.root, '.mcp.json')).mcpServers.zaxy;
    const { call, close } = await connectMcp({ ...where, entry });
    onTestFinished(close);
    const checkout = (query, more?) => call('memory_checkout', { query, ...more });

    const now = await checkout(QUESTION, { detail: true });
    expect(now.warnings).toEqual([]);
    expect(now.prompt).toContain(SQLITE);
    expect(now.prompt).not.toContain(REDIS);
    expect(now.current_facts[0].citation).toBe(old.sqlite.citation);
    for (const then of [{ ref: 'before-sqlite' }, { temporal_filter: '2025-06-01' }]) {
      const { prompt } = await checkout(QUESTION, then);
      expect(prompt).toContain(REDIS);
      expect(prompt).not.toContain(SQLITE);
    }
    const { evidence } = await checkout(old.answer.query, { detail: true });
    expect(evidence.map(({ citation }) => citation)).toContain(old.answer.evidence[0].citation);
    expect(await call('memory_get', { key: 'backups' })).toMatchObject({ body: NOTE });
  });

  it('resolves the old citations, and keeps erased text gone', async () => {
    for (const [{ citation }, text] of [
      [old.redis, REDIS],
      [old.sqlite, SQLITE],
      [old.answer.evidence[0], 'Rotterdam'],
    ]) {
      const { seal, event } = await memory('show', citation);
      expect(seal).toBe('intact');
      expect(JSON.stringify(event.payload)).toContain(text);
    }
    expect(await memory('show', old.secret.citation)).toMatchObject({ seal: 'erased' });
    expect((await memory('checkout', 'Where is the vault key?')).prompt).not.toMatch(/zanzibar/i);
    expect(traces()).toEqual([]);
  });

  it('admits the old token, and no other', async () => {
    const server = await startListener(['serve', '--transport', 'http'], where);
    onTestFinished(server.stop);
    const { call } = await connectRemote(server, { token: old.token.token });
    expect(await call('memory_get', { key: 'backups' })).toMatchObject({ body: NOTE });
    await expect(connectRemote(server)).rejects.toMatchObject({ code: 401 });
  });

  it('restores the old bundle elsewhere', async () => {
    const elsewhere = { ...where, cwd: scratchDir() };
    const there = (...args) => cliJson([...args, '--session-id', SESSION], elsewhere);
    await there('import', old.bundle);
    expect(await there('memory', 'show', old.sqlite.citation)).toMatchObject({ seal: 'intact' });
    expect(await there('verify')).toMatchObject({ ok: true });
  });

  it('passes verify and doctor', async () => {
    expect(await zaxy('verify')).toMatchObject({ ok: true });
    const { checks } = await zaxy('doctor');
    // No Codex runs here, so nobody has trusted its hooks.
    expect(checks.filter(({ status }) => status !== 'ok')).toMatchObject([
      { name: 'clients', message: expect.stringMatching(/^Codex does not trust/) },
    ]);
    expect(checks.map((check) => check.name)).toEqual(
      expect.arrayContaining(['log', 'capture', 'clients', 'mcp']),
    );
  });

  it('imports nothing twice', async () => {
    const before = project.events();
    expect(await zaxy('import', old.transcript)).toMatchObject({ imported: 0 });
    expect(project.events()).toEqual(before);
  });

  it("uninstalls what the release installed, and keeps the user's own", async () => {
    expect(clientFiles(project)).toEqual(old.files);
    // The next test needs the release's files too.
    onTestFinished(() => Object.entries(old.files).forEach(([path, text]) => put(path, text)));
    await zaxy('uninstall');
    expect(clientFiles(project)).toEqual({
      [join(project.home, '.claude/settings.json')]: OWN_SETTINGS,
      [join(project.home, '.codex/config.toml')]: old.codexConfig,
    });
  });

  it('loses nothing, and doubles no hook, when init runs again', async () => {
    expect(await zaxy(...init)).toMatchObject({ created: false, session_id: SESSION });
    // Codex warns of any file in a project's `.codex`, so that note has moved.
    const kept = Object.keys(old.files).filter((path) => !path.endsWith('zaxy-capture.json'));
    expect(Object.keys(clientFiles(project)).sort()).toEqual(kept.sort());
    for (const { start } of await workInEachClient(project, 'later', 'Rename the basket'))
      for (const rule of Object.values(RULES)) expect(start).toContain(rule);
    expect(project.events().slice(0, old.events.length)).toEqual(old.events);
    expect(await zaxy('verify')).toMatchObject({ ok: true });
  });
});

it.each(tarballs)('corrects what %s imported, and doubles none of it', async (name) => {
  const project = newProject();
  const { root, env } = project;
  const entity = '\uE200entity\uE202["company","Adyen"]\uE201';
  const node = (parent, role, text) => ({
    parent,
    message: { author: { role }, content: { parts: [text] } },
  });
  const mapping = {
    ask: node(null, 'user', 'Which heron?'),
    reply: node('ask', 'assistant', `The heron is ${entity}.`),
  };
  const text = '<antThinking>A heron?</antThinking>The grey heron.';
  const files = {
    'chatgpt.json': JSON.stringify([{ id: 'c', current_node: 'reply', mapping }]),
    'claude.json': JSON.stringify([{ uuid: 'c', chat_messages: [{ sender: 'assistant', text }] }]),
    'gone.md': 'A deleted heron.',
    '.trash/old.md': 'A discarded heron.',
    '2025-03-14.md': 'A dated heron.',
  };
  for (const [path, content] of Object.entries(files)) put(join(root, 'past', path), content);
  await cliJson(['import', 'past'], {
    cwd: root,
    env,
    bin: install(join(releases, name), project),
  });
  rmSync(join(root, 'past/gone.md'));

  const zaxy = (...args) => cliJson(args, { cwd: root, env });
  const { imported, retired } = await zaxy('import', 'past');
  expect([imported, retired.map(({ reason }) => reason)]).toEqual([3, ['hidden', 'deleted']]);
  const { evidence } = await zaxy('memory', 'checkout', 'heron');
  expect(evidence.map(({ content, date }) => [content, date]).sort()).toEqual([
    ['The grey heron.', undefined],
    ['The heron is Adyen.', undefined],
    ['Which heron?', undefined],
    ['past/2025-03-14.md:1-1 — A dated heron.', '2025-03-14'],
  ]);
  expect(await zaxy('import', 'past')).toMatchObject({ imported: 0, retired: [] });
});

describe.each(tarballs)('a clone with a log, which %s has', (name) => {
  const INIT = ['init', '--preset', 'local-claude', '--no-import'];
  const USES = { connected: INIT, 'only read': ['memory', 'bootstrap'] };

  it.each(Object.keys(USES))('%s', async (use) => {
    const [theirs, mine] = [newProject(), newProject({ isRepository: false })];
    await theirs.json(['memory', 'append', 'rule.declared', `{"rule": "${RULES.claude}"}`]);
    git(theirs.root, 'add', '-f', `.eventloom/${SESSION}.jsonl`);
    git(theirs.root, 'commit', '-m', 'Share');
    rmSync(mine.root, { recursive: true });
    git(theirs.root, 'clone', '.', mine.root);
    const bin = install(join(releases, name), mine);
    await cliJson(USES[use], { cwd: mine.root, env: mine.env, bin });

    const isAdopted = use === 'connected';
    expect((await mine.json(INIT)).warnings).toHaveLength(isAdopted ? 0 : 1);
    const start = () => conversation(mine, 'new').start();
    expect(await start()).toContain(isAdopted ? RULES.claude : 'zaxy init --adopt');
    const { stdout } = await mine.run([...INIT, '--adopt']);
    expect(stdout.includes(RULES.claude)).toBe(!isAdopted);
    expect(await start()).toContain(RULES.claude);
  });
});
