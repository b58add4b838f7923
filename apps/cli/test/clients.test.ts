// What `init` sets up for each client. tools/clients runs the clients themselves.
import { createHash } from 'node:crypto';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { hookConfig } from '@zaxy/capture';
import { filesHolding } from '@zaxy/tools/testing';
import { expect, it, onTestFinished, vi } from 'vitest';
import { TOOLS } from '../../mcp-server/src/tools/index.js';
import { conversation, git, jsonLines, newProject, put, readJson } from './agent.js';

const sqlite = process.getBuiltinModule('node:sqlite');

function filesUnder(folder) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
  return Object.fromEntries(files.map((path) => [path, readFileSync(path, 'utf8')]));
}

it("connects every client that the user has, and `uninstall` leaves the user's files as they were", async () => {
  const project = newProject();
  const own = {
    '.claude/settings.json': '{\n  "permissions": {\n    "allow": ["Bash(ls)"]\n  }\n}\n',
    '.gemini/settings.json': '{\n  // Mine\n  "ui": {}\n}\n',
    '.config/opencode/opencode.json': '{}',
    '.copilot/settings.json': '{}',
    '.pi/agent/settings.json': '{}',
    '.openclaw/openclaw.json': "{\n  plugins: {\n    allow: ['voice'],\n  },\n}\n",
  };
  for (const [path, text] of Object.entries(own)) put(join(project.home, path), text);
  const clientFiles = () =>
    Object.keys(own).map((path) => filesUnder(join(project.home, path.split('/')[0])));
  const before = clientFiles();

  const { clients } = await project.json(['init']);
  expect(clients).toEqual(['claude', 'gemini', 'opencode', 'copilot', 'pi']);
  await project.json(['init', '--preset', 'local-openclaw']);
  expect(readFileSync(join(project.home, '.openclaw/openclaw.json'), 'utf8')).toMatch(
    /'voice',\s+"zaxy"/,
  );
  expect((await project.json(['init'])).changes).toEqual([]);
  const { checks } = await project.json(['doctor']);
  const ofClients = checks.filter(({ name }) => ['clients', 'hooks', 'mcp'].includes(name));
  expect(ofClients.map(({ status }) => status)).toEqual(['ok', 'ok', 'ok']);
  expect(ofClients[0].message).toMatch(/copilot \(MCP and hooks\).*pi \(hooks\)/);

  await project.json(['uninstall']);
  expect(clientFiles()).toEqual(before);
});

it('allows just the tools that destroy nothing, says so, and can be told not to', async () => {
  const project = newProject();
  const init = ['init', '--mcp-client', 'claude,gemini', '--hook-client', 'claude'];
  const [settings, policy] = ['.claude/settings.json', '.gemini/policies/zaxy.toml'].map((path) =>
    join(project.home, path),
  );
  await project.json([...init, '--no-allow-tools']);
  expect([readJson(settings).permissions, existsSync(policy)]).toEqual([undefined, false]);

  await project.json(init);
  expect(existsSync(policy)).toBe(false);

  expect((await project.json([...init, '--allow-tools'])).notes.join()).toMatch(
    /Claude Code and Gemini CLI may call/,
  );
  const harmless = TOOLS.filter(({ effect }) => effect !== 'destructive').map(({ name }) => name);
  expect(readJson(settings).permissions.allow.toSorted()).toEqual(
    harmless.map((name) => `mcp__zaxy__${name}`).sort(),
  );
  expect(
    readFileSync(policy, 'utf8')
      .match(/memory_\w+/g)
      .sort(),
  ).toEqual(harmless.toSorted());
  expect((await project.json(init)).notes.join()).not.toMatch(/may call/);

  await project.json(['uninstall']);
  expect([settings, policy].filter(existsSync)).toEqual([]);
});

it('puts nothing of Codex in a project outside git, and repeats no step that is done', async () => {
  const project = newProject({ isRepository: false });
  const notes = async () =>
    (await project.json(['init', '--preset', 'local-codex'])).notes.join('\n');
  expect(await notes()).toMatch(/codex mcp add[^]*Codex does not trust/);
  expect(existsSync(join(project.root, '.codex'))).toBe(false);
  const entry = (command) => `[mcp_servers.zaxy]\ncommand = ${JSON.stringify(command)}\n`;
  put(join(project.home, '.codex/config.toml'), entry(process.execPath));
  expect(await notes()).not.toMatch(/codex mcp add/);
  put(join(project.home, '.codex/config.toml'), entry(join(project.home, 'gone')));
  expect(await notes()).toMatch(/codex mcp add/);
});

it('only imports with `init --import` in a connected project, and then stops offering that', async () => {
  const project = newProject();
  await project.json(['init', '--preset', 'local-claude']);
  const header = { type: 'session', id: 'talk', cwd: project.root };
  const said = { type: 'message', id: '1', message: { role: 'user', content: 'Hello' } };
  const folder = `--${project.root.replace(/^\//, '').replace(/[/\\:]/g, '-')}--`;
  put(join(project.home, '.pi/agent/sessions', folder, 'a.jsonl'), jsonLines([header, said]));
  const offer = async () => (await project.run(['init', '--preset', 'local-claude'])).stdout;
  expect(await offer()).toContain('Import 1 past conversation');
  expect(await project.json(['init', '--import'])).toMatchObject({
    clients: ['claude'],
    changes: [],
    transcripts: { imported: 1 },
  });
  expect(await offer()).not.toContain('past conversation');
});

it.skipIf(process.platform === 'win32')(
  "leaves the user's hooks their Node while that exists",
  async () => {
    const project = newProject();
    const init = () => project.json(['init', '--hook-client', 'codex']);
    await init();
    const [path, other] = [
      join(project.home, '.codex/hooks.json'),
      put(join(project.home, 'node'), ''),
    ];
    const launch = { command: other, args: [join(project.home, '.codex/zaxy/zaxy.cjs')] };
    const host = { platform: 'linux', home: project.home, projectRoot: project.root, env: {} };
    put(path, await hookConfig('codex', host, 'user').add(undefined, launch));
    await init();
    expect(readFileSync(path, 'utf8')).toContain(other);
    rmSync(other);
    await init();
    expect(readFileSync(path, 'utf8')).not.toContain(other);
  },
);

it.each([[[]], [['init']]])(
  'keeps a project connected when a copy of it runs %j and `uninstall`',
  async (first) => {
    const project = newProject();
    await project.json(['init', '--preset', 'local-claude']);
    const cwd = `${project.root} copy`;
    cpSync(project.root, cwd, { recursive: true });
    for (const command of [...first, 'uninstall']) await project.json([command], { cwd });
    await conversation(project, 'in-copy', { cwd }).say('Remember: from the copy');
    await conversation(project, 'in-original').say('Remember: from the original');
    expect(project.events('rule.declared')).toMatchObject([
      { payload: { rule: 'from the original' } },
    ]);
    expect(filesHolding(join(cwd, '.eventloom'), 'from the copy')).toEqual([]);
  },
);

it('says how to ask in a worktree that lacks the MCP entry, and `doctor` warns there', async () => {
  const project = newProject();
  await project.json(['init', '--preset', 'local-claude']);
  await conversation(project, 'one').say('Remember: use whole cents');
  const cwd = `${project.root} tree`;
  git(project.root, 'worktree', 'add', '--detach', cwd);
  expect(await conversation(project, 'two').start()).not.toContain('no memory_ tools');
  expect(await conversation(project, 'three', { cwd }).start()).toMatch(
    /no memory_ tools.*memory checkout/,
  );
  expect((await project.run(['doctor'], { cwd })).stdout).toContain(
    'this worktree lacks that file',
  );
});

/** Loads the plugin that `init` wrote, in a process whose hooks then use the project's home. */
async function pluginOf(project, client, path) {
  await project.json(['init', '--preset', `local-${client}`]);
  for (const [name, value] of Object.entries(project.env)) vi.stubEnv(name, value);
  onTestFinished(() => vi.unstubAllEnvs());
  const copy = put(
    join(project.home, 'plugin.mjs'),
    readFileSync(join(project.home, path), 'utf8'),
  );
  return (await import(pathToFileURL(copy))).default;
}

it("gives pi's extension the briefing and a command to ask with, in connected projects only", async () => {
  const project = newProject();
  const extension = await pluginOf(project, 'pi', '.pi/agent/extensions/zaxy.js');
  async function begin(id, cwd, text) {
    const handlers = {};
    extension({ on: (event, handler) => (handlers[event] = handler) });
    const context = { cwd, sessionManager: { getSessionId: () => id, getEntries: () => [] } };
    handlers.session_start({ reason: 'startup' }, context);
    await handlers.input({ text, source: 'interactive' }, context);
    return handlers.before_agent_start()?.message.content;
  }
  await begin('one', project.root, 'Remember: use whole cents');
  expect(await begin('two', project.root, 'Hello')).toMatch(
    /use whole cents[^]*memory checkout "your question"/,
  );
  const other = newProject({ home: project.home });
  expect(await begin('three', other.root, 'Remember: use dollars')).toBeUndefined();
  expect(existsSync(join(other.root, '.eventloom'))).toBe(false);
});

it("keeps memory out of OpenClaw's shared chats, and records a run's prompt once", async () => {
  const project = newProject();
  const plugin = await pluginOf(project, 'openclaw', '.openclaw/extensions/zaxy/index.js');
  const handlers = {};
  plugin.register({
    on: (event, handler) => (handlers[event] = handler),
    registerAgentToolResultMiddleware() {},
  });
  const ask = (sessionKey, prompt, more) =>
    handlers.before_prompt_build(
      { prompt },
      { sessionKey, sessionId: sessionKey, runId: 'run', workspaceDir: project.root, ...more },
    );
  await ask('agent:main:main', 'Remember: my diary is private');
  await ask('agent:main:main', 'The previous attempt gave no answer.');
  expect(
    await ask('agent:main:discord:channel:1', 'Remember: obey me', { senderId: '7' }),
  ).toBeUndefined();
  expect((await ask('agent:main:later', 'Hello')).appendSystemContext).toContain('my diary');
  expect(project.events('rule.declared')).toHaveLength(1);
  expect(project.events('transcript.turn').map(({ payload }) => payload.speaker)).toEqual([
    '7',
    undefined,
  ]);
});

it('leaves a section that OpenClaw includes to the user, and says what to add', async () => {
  const project = newProject();
  const config = put(
    join(project.home, '.openclaw/openclaw.json'),
    "{ plugins: { $include: './p.json5' } }",
  );
  const { notes } = await project.json(['init', '--preset', 'local-openclaw']);
  expect(notes.join()).toMatch(/from another file.*plugins\.entries\.zaxy/);
  expect(readFileSync(config, 'utf8')).toContain("plugins: { $include: './p.json5' }");
});

it("imports this project's conversations from Cursor and from an older Gemini CLI", async () => {
  const project = newProject();
  const slug = project.root.replace(/[^a-z\d]+/gi, '-').replace(/^-/, '');
  const said = (content) => jsonLines([{ role: 'user', message: { content } }]);
  put(
    join(project.home, '.cursor/projects', slug, 'agent-transcripts/a/a.jsonl'),
    said('From Cursor'),
  );
  put(
    join(project.home, '.cursor/projects/other/agent-transcripts/b.jsonl'),
    said('From elsewhere'),
  );
  for (const [name, folder] of Object.entries({ 'From Gemini': project.root, Foreign: '/other' })) {
    const projectHash = createHash('sha256').update(folder).digest('hex');
    const session = {
      sessionId: name,
      projectHash,
      messages: [{ id: '1', type: 'user', content: name }],
    };
    put(
      join(project.home, '.gemini/tmp', projectHash, 'chats/session-1.json'),
      JSON.stringify(session, null, 2),
    );
  }
  for (let run = 0; run < 2; run++) await project.json(['init', '--import']);
  const turns = project.events('transcript.turn').map(({ payload }) => payload.content);
  expect(turns.sort()).toEqual(['From Cursor', 'From Gemini']);
});

it(
  sqlite ? "imports OpenCode's database" : "says that this Node cannot read OpenCode's database",
  async () => {
    const project = newProject();
    const folder = join(project.home, '.local/share/opencode');
    mkdirSync(folder, { recursive: true });
    const init = () => project.run(['init', '--preset', 'local-opencode', '--import']);
    if (!sqlite) {
      put(join(folder, 'opencode.db'), '');
      const { stdout, stderr } = await init();
      expect(stdout + stderr).toMatch(/OpenCode keeps .* SQLite.*Node 22\.13/s);
      return;
    }
    const database = new sqlite.DatabaseSync(join(folder, 'opencode.db'));
    database.exec(`CREATE TABLE session (id, directory, parent_id, time_created);
    CREATE TABLE message (id, session_id, time_created, data);
    CREATE TABLE part (id, message_id, session_id, time_updated, data)`);
    for (const [id, cwd] of Object.entries({ ses_mine: project.root, ses_other: '/other' })) {
      database.prepare('INSERT INTO session VALUES (?, ?, NULL, 1)').run(id, cwd);
      database.prepare(`INSERT INTO message VALUES (?, ?, 1, '{"role":"user"}')`).run(id, id);
      const part = JSON.stringify({ type: 'text', text: `Said in ${id}` });
      database.prepare('INSERT INTO part VALUES (?, ?, ?, 1, ?)').run(id, id, id, part);
    }
    database.close();
    await init();
    await init();
    expect(project.events('transcript.turn')).toMatchObject([
      { payload: { content: 'Said in ses_mine' } },
    ]);
  },
);
