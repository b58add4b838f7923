import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parse as parseYaml } from 'yaml';
import { codexMcpCommands, hookConfig, MCP_CLIENTS, mcpConfig } from '../index.js';

const host = { platform: 'darwin', home: '/home/ada', projectRoot: '/shop', env: {} };
const windows = { platform: 'win32', home: 'C:\\Users\\Ada', projectRoot: 'C:\\shop', env: {} };
const launch = { command: 'zaxy', env: { A: 'no' } };
const stdio = { command: 'zaxy', args: ['serve'], env: { A: 'no' } };
const local = { type: 'local', command: ['zaxy', 'serve'], environment: { A: 'no' } };
const files = [
  ...MCP_CLIENTS.map((client) => mcpConfig(client, host)),
  hookConfig('claude', host, 'local'),
  hookConfig('codex', host, 'user'),
  hookConfig('gemini', host, 'user'),
];

describe('MCP entries', () => {
  it.each([
    ['claude', '/shop/.mcp.json', { mcpServers: { zaxy: stdio } }],
    ['cursor', '/shop/.cursor/mcp.json', { mcpServers: { zaxy: stdio } }],
    ['vscode', '/shop/.vscode/mcp.json', { servers: { zaxy: { type: 'stdio', ...stdio } } }],
    ['gemini', '/shop/.gemini/settings.json', { mcpServers: { zaxy: stdio } }],
    ['opencode', '/shop/opencode.json', { mcp: { zaxy: local } }],
    [
      'claude-desktop',
      '/home/ada/Library/Application Support/Claude/claude_desktop_config.json',
      { mcpServers: { zaxy: stdio } },
    ],
    ['openclaw', '/home/ada/.openclaw/openclaw.json', { mcp: { servers: { zaxy: stdio } } }],
    ['hermes', '/home/ada/.hermes/config.yaml', { mcp_servers: { zaxy: stdio } }],
  ])('writes the file of %s', async (client, path, content) => {
    const file = mcpConfig(client, host);
    const text = await file.add(undefined, launch);
    expect(file.path).toBe(path);
    if (client === 'hermes') expect(parseYaml(text, { version: '1.1' })).toEqual(content);
    else expect(text).toBe(`${JSON.stringify(content, null, 2)}\n`);
  });

  it.each([
    ['claude', '\uFEFF{\r\n\t"mcpServers": {\r\n\t\t"db": {} // ours\r\n\t}\r\n}\r\n'],
    ['claude', '{"mcpServers":{"db":{}}}'],
    ['vscode', '// top\n{\n    "servers": {\n        /* none yet */\n    },\n}'],
    [
      'openclaw',
      "{\n  name: 'claw', // mine\n  mcp: {\n    servers: {\n      db: {},\n    },\n  },\n}",
    ],
    [
      'hermes',
      '# top\nmodel: big # mine\ntools:\n- web\nmcp_servers:\n  # ours\n  db:\n    url: x\n',
    ],
    ['hermes', 'model: big\r\n\r\n# the end\r\n'],
  ])('gives a file of %s back as it was (%#)', async (client, text) => {
    const file = mcpConfig(client, host);
    const added = await file.add(text, launch);
    expect(await file.find(added)).toMatchObject(stdio);
    expect(await file.remove(added)).toBe(text);
  });

  it.each(['mcp_servers: # later\n', 'mcp_servers: {} # later\n', '# later\n'])(
    'fills the YAML %j',
    async (text) => {
      const file = mcpConfig('hermes', host);
      const added = await file.add(text, launch);
      expect(parseYaml(added)).toEqual({ mcp_servers: { zaxy: stdio } });
      expect(await file.remove(added)).toContain('# later');
    },
  );

  it('updates its entry and keeps what the user added to it', async () => {
    const file = mcpConfig('claude', host);
    const withEntry = (zaxy) => JSON.stringify({ mcpServers: { zaxy } });
    const added = await file.add(withEntry({ command: 'old', env: { B: '1' }, x: true }), launch);
    expect(await file.find(added)).toEqual({ ...stdio, env: { A: 'no', B: '1' }, x: true });
    const remote = withEntry({ type: 'http', url: 'https://memory.example' });
    expect(await file.add(remote, launch)).toBe(remote);
  });

  it('keeps every comment and value in any layout', async () => {
    const file = mcpConfig('claude', host);
    const tokens = '{ "a" : 1 , "mcpServers" : { "x" : [ ] , "zaxy" : { } , "y" : 2 } }'.split(' ');
    const gaps = fc.array(fc.constantFrom('', ' ', '\n', '\r\n\t', '/* , */', '// }\n'), {
      minLength: tokens.length,
      maxLength: tokens.length,
    });
    const comments = (text) => text.match(/\/\* , \*\/|\/\/ \}/g) ?? [];
    const value = (text) => JSON.parse(text.replace(/\/\* , \*\/|\/\/.*/g, ''));
    await fc.assert(
      fc.asyncProperty(gaps, fc.boolean(), async (spaces, isLast) => {
        const own = tokens.indexOf('"zaxy"');
        const text = tokens
          .map((token, at) => (isLast && at > own + 3 && at < own + 8 ? '' : token))
          .map((token, at) => token + (at >= own && at < own + 3 ? '' : spaces[at]))
          .join('');
        const removed = await file.remove(text);
        const again = await file.add(removed, launch);
        const others = isLast ? { x: [] } : { x: [], y: 2 };
        expect(value(removed)).toEqual({ a: 1, mcpServers: others });
        expect(value(again)).toEqual({ a: 1, mcpServers: { ...others, zaxy: stdio } });
        expect(comments(again)).toEqual(comments(text));
      }),
      { seed: 6, numRuns: 500 },
    );
  });
});

describe.each(files)('$path', (file) => {
  it('is added once, and leaves nothing when removed', async () => {
    const text = await file.add('', launch);
    expect(await file.add(text, launch)).toBe(text);
    expect(await file.remove(text)).toBeUndefined();
    expect(await file.find('{}')).toBeUndefined();
    expect(await file.remove('{}')).toBe('{}');
  });

  it('refuses what it cannot parse', async () => {
    const wrong = {
      mcpServers: [],
      servers: 1,
      mcp: 'x',
      mcp_servers: [],
      hooks: { SessionEnd: {} },
    };
    for (const text of ['{"a": [', '[1]', JSON.stringify(wrong)]) {
      await expect(file.add(text, launch)).rejects.toMatchObject({ code: 'invalid_settings' });
    }
  });
});

describe('hook entries', () => {
  const file = hookConfig('claude', host, 'project');
  const commandOf = async (config, how) =>
    (await config.find(await config.add(undefined, how))).Stop;

  it("replaces its own older hooks in place, and keeps others'", async () => {
    const theirs = { type: 'command', command: 'notes hook --client claude' };
    const old = { type: 'command', command: 'npx zaxy hook --client claude' };
    const text = JSON.stringify({ hooks: { Stop: [{ hooks: [old, theirs] }] } });
    const moved = await file.add(await file.add(text, { command: '/opt/a.js' }), launch);
    expect(JSON.parse(moved).hooks.Stop).toMatchObject([
      { hooks: [{ command: 'zaxy hook --client claude' }, theirs] },
    ]);
    expect(JSON.parse(await file.remove(moved))).toEqual({
      hooks: { Stop: [{ hooks: [theirs] }] },
    });
  });

  it("moves none of the user's hooks in Codex, which trusts them by their place", async () => {
    const codex = hookConfig('codex', host, 'user');
    const theirs = { hooks: [{ type: 'command', command: 'say done' }] };
    const first = JSON.parse(await codex.add(undefined, { command: '/opt/a.js' }));
    first.hooks.Stop.push(theirs);
    const updated = await codex.add(JSON.stringify(first), launch);
    const removed = await codex.remove(updated);
    expect(JSON.parse(removed)).toEqual({ hooks: { Stop: [{ hooks: [] }, theirs] } });
    for (const text of [updated, await codex.add(removed, launch)]) {
      const own = { hooks: [{ command: 'zaxy hook --client codex' }] };
      expect(JSON.parse(text).hooks.Stop).toMatchObject([own, theirs]);
    }
  });

  it.each(['copilot', 'opencode', 'pi', 'openclaw'])(
    "keeps %s's in a file of their own",
    async (client) => {
      const own = hookConfig(client, host, 'local');
      expect(own.scope).toBe('user');
      const text = await own.add(await own.add(undefined, { command: '/opt/a.js' }), launch);
      const [{ command, args = [] }] = Object.values(await own.find(text));
      expect([command, ...args].join(' ')).toBe(`zaxy hook --client ${client}`);
      expect(await own.remove(text)).toBeUndefined();

      const theirs = '// My own zaxy helper';
      await expect(own.add(theirs, launch)).rejects.toMatchObject({ code: 'invalid_settings' });
      expect(await own.remove(theirs)).toBe(theirs);
      expect(await own.find(theirs)).toBeUndefined();
    },
  );

  it.skipIf(process.platform === 'win32')('passes any path through a POSIX shell', async () => {
    const paths = ['/my shop/a', `it's "x"`, '$HOME `id` \\ *;&', '~', '', 'a\nb'];
    const { command } = await commandOf(file, { command: 'printf', args: ['%s|', ...paths] });
    expect(execFileSync('sh', ['-c', command], { encoding: 'utf8' })).toBe(
      [...paths, 'hook', '--client', 'claude', ''].join('|'),
    );
  });

  it('quotes for Windows, or says that it cannot', async () => {
    const node = { command: 'C:\\Program Files\\node.exe', args: ["C:\\O'Neil\\zaxy.js"] };
    const codex = hookConfig('codex', windows, 'project');
    expect(codex.path).toBe('C:\\shop\\.codex\\hooks.json');
    expect((await commandOf(codex, node)).command).toBe(
      `cmd /d /c call "${node.command}" "${node.args[0]}" hook --client codex`,
    );
    await expect(commandOf(codex, { command: 'C:\\100%\\a.exe' })).rejects.toThrow('quoted');
    expect(await commandOf(hookConfig('claude', windows, 'local'), node)).toMatchObject({
      command: node.command,
      args: [...node.args, 'hook', '--client', 'claude'],
    });
  });
});

it('spells the commands for Codex', () => {
  const flags = ['--eventloom-path', '/my shop/.eventloom'];
  const { add, remove } = codexMcpCommands({ ...launch, flags }, host);
  expect(add.text).toBe(
    "codex mcp add zaxy --env 'A=no' -- zaxy serve --eventloom-path '/my shop/.eventloom'",
  );
  expect(remove.argv).toEqual(['codex', 'mcp', 'remove', 'zaxy']);
});
