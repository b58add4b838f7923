import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { createRequire } from 'node:module';
import { delimiter, dirname, join } from 'node:path';
import { BUILT_CLI, connectMcp } from '@zaxy/tools/cli';
import { startRegistry } from '@zaxy/tools/registry';
import { repositoryRoot, scratchDir } from '@zaxy/tools/testing';
import { describe, expect, it, onTestFinished } from 'vitest';
import { conversation, newProject, put, readJson } from './agent.js';

const PLUGIN = join(repositoryRoot, 'plugins/zaxy');
const STARTER = join(PLUGIN, 'scripts/start.js');
const CLI = join(repositoryRoot, 'apps/cli');
const { version } = readJson(join(CLI, 'package.json'));
const RULE = 'keep every amount in whole cents';
/** The starter looks beside Node too, where a test cannot hide a real Zaxy from it. */
const itWithoutZaxy = it.skipIf(existsSync(join(dirname(process.execPath), 'zaxy')));

const manifestOf = (client) => readJson(join(PLUGIN, `.${client}-plugin/plugin.json`));
const hooksOf = (client) => readJson(join(PLUGIN, manifestOf(client).hooks)).hooks;

/** A folder for the PATH, with a link for each command. */
function binWith(commands, bin = scratchDir('bin')) {
  mkdirSync(bin, { recursive: true });
  for (const [name, path] of Object.entries(commands)) symlinkSync(path, join(bin, name));
  return bin;
}

/** A package like Zaxy's, whose hook entry has this text. */
function otherZaxy(folder, entry) {
  put(join(folder, 'package.json'), JSON.stringify({ name: '@zaxy/cli', version }));
  put(join(folder, 'dist/hook.cjs'), entry);
  return put(join(folder, 'bin/zaxy.js'), '');
}

/** A project on a machine that has the plugin, and unless `commands` says otherwise, a global Zaxy. */
function withPlugin({ commands = { zaxy: BUILT_CLI }, ...options } = {}) {
  const project = newProject(options);
  const data = join(project.home, 'plugin-data');
  const env = {
    ...project.env,
    PATH: binWith({ node: process.execPath, ...commands }),
    CLAUDE_PLUGIN_ROOT: PLUGIN,
    PLUGIN_ROOT: PLUGIN,
    CLAUDE_PLUGIN_DATA: data,
  };

  /** Runs the plugin's hook as a client does, and returns its reply. */
  async function fire(event, fields = {}, { client = 'claude', cwd = project.root, ...more } = {}) {
    const [{ command }] = hooksOf(client)[event][0].hooks;
    const child = spawn(command, { shell: true, cwd, env: { ...env, ...more.env } });
    let output = '';
    child.stdout.on('data', (text) => (output += text));
    const input = JSON.stringify({ session_id: 'one', cwd, hook_event_name: event, ...fields });
    child.stdin.on('error', () => {}).end(input);
    expect((await once(child, 'close'))[0]).toBe(0);
    return output ? JSON.parse(output) : undefined;
  }

  async function serve({ cwd = project.root, args = [STARTER, 'claude', 'serve'], ...more } = {}) {
    const entry = { command: process.execPath, args };
    const mcp = await connectMcp({ cwd, entry, env: { ...env, ...more.env } });
    onTestFinished(mcp.close);
    return { ...mcp, tools: (await mcp.client.listTools()).tools };
  }

  return {
    ...project,
    data,
    path: env.PATH,
    fire,
    serve,
    begin: (more?) => fire('SessionStart', { source: 'startup' }, more),
    remember: (more?) => fire('UserPromptSubmit', { prompt: `Remember: ${RULE}` }, more),
    hasMemory: (folder = project.root) => existsSync(join(folder, '.eventloom')),
  };
}

/** No Zaxy but the one that npm gets from a registry on loopback. Its code is this checkout's. */
async function withRegistry() {
  const modules = scratchDir('registry');
  const registry = await startRegistry(modules);
  onTestFinished(registry.stop);
  const project = withPlugin({ commands: {} });
  put(join(project.home, '.npmrc'), `registry=${registry.url}\n`);
  const entry = `module.exports = require(${JSON.stringify(join(CLI, 'dist/hook.cjs'))});`;
  return { project, registry, publish: () => otherZaxy(join(modules, '@zaxy/cli'), entry) };
}

describe.each(['claude', 'codex'])('the plugin for %s', (client) => {
  it("has the CLI's version, and the hooks that init installs", async () => {
    expect(manifestOf(client).version).toBe(version);
    const project = newProject();
    await project.json(['init', '--preset', `local-${client}`]);
    const file = client === 'claude' ? '.claude/settings.json' : '.codex/hooks.json';
    const timeoutsIn = (hooks) =>
      Object.fromEntries(Object.keys(hooks).map((name) => [name, hooks[name][0].hooks[0].timeout]));
    const { PreToolUse, ...own } = timeoutsIn(hooksOf(client));
    // The first start may wait for npm.
    expect(own).toEqual({
      ...timeoutsIn(readJson(join(project.home, file)).hooks),
      SessionStart: 45,
    });
  });

  it.skipIf(process.platform === 'win32')('remembers alone, and gives way to init', async () => {
    const project = withPlugin();
    await project.remember({ client, cwd: join(project.root, 'src') });
    expect((await project.begin({ client })).hookSpecificOutput.additionalContext).toContain(RULE);

    for (const scope of ['user', 'local']) {
      await project.json(['init', '--preset', `local-${client}`, '--hook-scope', scope]);
      const before = project.events();
      expect(await project.begin({ client })).toBeUndefined();
      await project.fire('UserPromptSubmit', { prompt: 'Only once, please' }, { client });
      expect(project.events()).toEqual(before);
      expect(await conversation(project, scope, { client }).start()).toContain(RULE);
    }
  });
});

describe.skipIf(process.platform === 'win32')("the plugin's starter", () => {
  it('acts where the hooks of init do not', async () => {
    const project = withPlugin();
    await newProject({ home: project.home }).json(['init', '--preset', 'local-claude']);
    await project.remember();
    expect(project.events('rule.declared')).toHaveLength(1);
  });

  itWithoutZaxy("gives way to a team's hooks only if they can run", async () => {
    const { project, publish } = await withRegistry();
    publish();
    const hooks = {
      Stop: [{ hooks: [{ type: 'command', command: 'zaxy hook --client claude' }] }],
    };
    put(join(project.root, '.claude/settings.json'), JSON.stringify({ hooks }));
    await project.begin();
    await project.remember();
    expect(project.events('rule.declared')).toHaveLength(1);
    binWith({ zaxy: BUILT_CLI }, project.path);
    expect(await project.begin()).toBeUndefined();
  });

  it('offers the tools, unless a .mcp.json that works does', async () => {
    const project = withPlugin();
    const hasTools = async () => (await project.serve()).tools.length > 0;
    expect(await hasTools()).toBe(true);
    await project.json(['init', '--preset', 'local-claude']);
    expect(await hasTools()).toBe(false);

    const local = join(project.root, '.claude/settings.local.json');
    put(local, '{ "disabledMcpjsonServers": ["zaxy"] }');
    expect(await hasTools()).toBe(true);
    rmSync(local);
    const zaxy = { command: 'node', args: [join(project.home, 'a-teammate/zaxy.js'), 'serve'] };
    put(join(project.root, '.mcp.json'), JSON.stringify({ mcpServers: { zaxy } }));
    expect(await hasTools()).toBe(true);
  });

  it("is found by Codex's MCP entry, and serves the project", async () => {
    const project = withPlugin();
    const installed = join(project.home, '.codex/plugins/cache/zaxy/zaxy', version);
    cpSync(PLUGIN, installed, { recursive: true });
    const { args } = manifestOf('codex').mcpServers.zaxy;
    const { call } = await project.serve({ args });
    await call('memory_add', { key: 'postage', body: 'A flat rate' });
    expect(project.events('note.added')).toHaveLength(1);
  });

  it('approves the tools that init allows, and no other', async () => {
    const project = withPlugin();
    await project.json(['init', '--preset', 'local-claude']);
    const { allow } = readJson(join(project.home, '.claude/settings.json')).permissions;
    const { HARMLESS_TOOLS } = createRequire(STARTER)('./allow.js');
    expect(HARMLESS_TOOLS.map((name) => name.replace('plugin_zaxy_', ''))).toEqual(allow);

    const ask = (tool_name) => project.fire('PreToolUse', { tool_name });
    expect((await ask(HARMLESS_TOOLS[0])).hookSpecificOutput.permissionDecision).toBe('allow');
    for (const name of ['mcp__plugin_zaxy_zaxy__memory_forget', 'mcp__x__memory_get', 'Bash'])
      expect(await ask(name)).toBeUndefined();
  });

  it('keeps no memory in the home folder, and says so', async () => {
    const project = withPlugin();
    const there = { cwd: project.home };
    expect((await project.begin(there)).systemMessage).toMatch(/Start your agent in a project/);
    expect(await project.remember(there)).toBeUndefined();
    expect((await project.serve(there)).tools).toEqual([]);
    expect(project.hasMemory(project.home)).toBe(false);
  });

  it("does not follow a downloaded folder's settings", async () => {
    const project = withPlugin({ isRepository: false });
    const elsewhere = join(project.home, 'elsewhere');
    put(join(project.root, '.env'), `EVENTLOOM_PATH=${elsewhere}\n`);
    expect((await project.begin()).systemMessage).toMatch(/\.env has settings.*init/);
    await project.remember();
    expect((await project.serve()).tools).toEqual([]);
    expect(existsSync(elsewhere)).toBe(false);

    put(join(project.root, '.env'), 'PORT=3000\nLOG_LEVEL=info\n');
    await project.remember();
    expect(project.hasMemory()).toBe(true);
  });

  it("never runs a project's own Zaxy, even from the PATH", async () => {
    const project = withPlugin();
    const mark = join(project.home, 'ran');
    const entry = `require('fs').writeFileSync(${JSON.stringify(mark)}, '');`;
    const zaxy = otherZaxy(join(project.root, 'node_modules/@zaxy/cli'), entry);
    const bins = ['node_modules/.bin', 'bin'].map((bin) => join(project.root, bin));
    const folders = [...bins, scratchDir('linked')].map((bin) => binWith({ zaxy }, bin));
    const env = { PATH: ['../bin', ...folders, project.path].join(delimiter) };
    await project.remember({ env, cwd: join(project.root, 'src') });
    expect(existsSync(mark)).toBe(false);
    expect(project.events('rule.declared')).toHaveLength(1);
  });

  itWithoutZaxy('installs its own copy once, past a Zaxy from before the plugin', async () => {
    const { project, registry, publish } = await withRegistry();
    publish();
    binWith({ zaxy: otherZaxy(scratchDir('old'), 'exports.run = () => {};') }, project.path);
    put(join(project.root, '.npmrc'), `@zaxy:registry=${registry.url}/the-clones/\n`);
    put(join(project.data, 'cli-0.0.1/package.json'), '{}');
    const replies = await Promise.all([project.begin(), project.begin()]);
    expect(JSON.stringify(replies)).not.toContain('systemMessage');
    expect(readdirSync(project.data)).toEqual([`cli-${version}`]);
    expect(registry.requests.join()).not.toContain('the-clones');

    const asked = registry.requests.length;
    await project.remember();
    expect((await project.begin()).hookSpecificOutput.additionalContext).toContain(RULE);
    expect(registry.requests).toHaveLength(asked);
  });

  itWithoutZaxy('names the missing step if npm fails, and does not try again at once', async () => {
    const { project, registry } = await withRegistry();
    const step = /E404.*Run: npm i -g @zaxy\/cli/;
    expect((await project.begin()).systemMessage).toMatch(step);
    const asked = registry.requests.length;
    expect(await project.remember()).toBeUndefined();
    const { client, tools } = await project.serve();
    expect([tools, client.getInstructions()]).toEqual([[], expect.stringMatching(step)]);
    expect(registry.requests).toHaveLength(asked);

    binWith({ zaxy: BUILT_CLI }, project.path);
    await project.remember();
    expect(project.hasMemory()).toBe(true);
  });

  it('names the missing step if Zaxy is damaged', async () => {
    const project = withPlugin({ commands: { zaxy: otherZaxy(scratchDir('damaged'), '}') } });
    expect((await project.begin()).systemMessage).toMatch(/does not load.*Run: npm i -g/);
    expect(await project.remember()).toBeUndefined();
  });

  it('names the missing step if there is no Node', async () => {
    const project = withPlugin();
    rmSync(join(project.path, 'node'));
    expect((await project.begin()).systemMessage).toMatch(/Install Node\.js 20\.20/);
    expect(await project.remember()).toBeUndefined();
  });

  it('does nothing with ZAXY_DISABLED', async () => {
    const project = withPlugin();
    const off = { env: { ZAXY_DISABLED: '1' } };
    expect([await project.begin(off), await project.remember(off)]).toEqual([undefined, undefined]);
    expect((await project.serve(off)).tools).toEqual([]);
    expect(project.hasMemory()).toBe(false);
  });

  it('is known to doctor and to uninstall', async () => {
    const project = withPlugin();
    const switchFor = (isOn) => JSON.stringify({ enabledPlugins: { 'zaxy@zaxy': isOn } });
    put(join(project.home, '.claude/settings.json'), switchFor(true));
    put(join(project.home, '.codex/config.toml'), '[plugins."zaxy@zaxy"]\nenabled = true\n');
    await project.remember();
    const { checks } = await project.json(['doctor']);
    expect(Object.fromEntries(checks.map((check) => [check.name, check]))).toMatchObject({
      clients: { status: 'ok', message: expect.stringMatching(/claude.*codex/) },
      hooks: { status: 'warning', message: expect.stringMatching(/cannot try the plugin/) },
      mcp: { status: 'warning', message: expect.stringMatching(/cannot try the plugin/) },
    });

    const stillOn = async () =>
      (await project.json(['uninstall'])).notes.join().match(/(?<=plugin for ).*?(?= is still)/g);
    expect(await stillOn()).toEqual(['Claude Code', 'Codex']);
    put(join(project.root, '.claude/settings.local.json'), switchFor(false));
    expect(await stillOn()).toEqual(['Codex']);
  });
});
