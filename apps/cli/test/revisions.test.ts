import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { cliJson, connectMcp, MODERN, runCli, spawnCli } from '@zaxy/tools/cli';
import { scratchDir } from '@zaxy/tools/testing';
import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { jsonLines } from './agent.js';
import { ADMIN, connectRemote, decision, headersFor, send, SHARED, startRemote } from './remote.js';

const env = { PROJECTION_BACKEND: 'builtin' };
const [METHOD_NOT_FOUND, INVALID_PARAMS, HEADER_MISMATCH, UNSUPPORTED_REVISION] = [
  -32601, -32602, -32020, -32022,
];

const request = (id, method, params) => ({ jsonrpc: '2.0', id, method, params });
const modernRequest = (id, method, params = {}, revision = MODERN) =>
  request(id, method, {
    ...params,
    _meta: {
      'io.modelcontextprotocol/protocolVersion': revision,
      'io.modelcontextprotocol/clientCapabilities': {},
    },
  });
const handshake = (id, protocolVersion = '2025-11-25') =>
  request(id, 'initialize', {
    protocolVersion,
    capabilities: {},
    clientInfo: { name: 'test', version: '0' },
  });

/** All that a client is told without changing the memory. */
async function viewOf(client) {
  const call = async (name, args) => {
    const { content, isError } = await client.callTool({ name, arguments: args });
    return { content, isError };
  };
  return {
    identity: client.getServerVersion(),
    instructions: client.getInstructions(),
    capabilities: client.getServerCapabilities(),
    tools: (await client.listTools()).tools,
    prompts: (await client.listPrompts()).prompts,
    prompt: (await client.getPrompt({ name: 'reflect' })).messages,
    noPrompt: await client
      .getPrompt({ name: 'nap' })
      .catch(({ code, message }) => [code, message.replaceAll(/MCP error -\d+: /g, '')]),
    calls: [
      await call('memory_nap', {}),
      await call('memory_query'),
      await call('memory_query', { query: 'a', colour: 'red' }),
      await call('memory_query', { query: 'yak', limit: '5', temporal_filter: null }),
      await call('memory_query', { query: 'yak', session_id: 'other' }),
      await call('memory_invalidate', { entity_name: 'absent' }),
      await call('memory_replay', { admin_token: 'wrong' }),
    ],
  };
}

describe('over stdio', () => {
  async function connect(cwd, revision) {
    const server = await connectMcp({ cwd, env, revision });
    onTestFinished(server.close);
    return server;
  }

  /** Sends all the messages at once and closes the pipe. Gives the answers by their ids. */
  async function answersTo(input) {
    const { code, stdout, stderr } = await runCli(['serve'], { cwd: scratchDir(), env, input });
    expect([code, stderr]).toEqual([0, '']);
    const answers = stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    return Object.fromEntries(answers.map(({ id, result, error }) => [id, result ?? error]));
  }

  it.each([MODERN, 'auto'])(
    'shares a memory between a client set to %s and an older one',
    async (mode) => {
      const cwd = scratchDir();
      const [modern, legacy] = [await connect(cwd, mode), await connect(cwd)];
      expect(modern.client.getNegotiatedProtocolVersion()).toBe(MODERN);
      await modern.call('memory_append', decision('Use Valkey for the cache'));
      await legacy.call('memory_append', decision('Keep the cache for an hour'));
      for (const { call } of [modern, legacy]) {
        const { prompt } = await call('memory_checkout', { query: 'cache' });
        expect(prompt).toContain('Valkey');
        expect(prompt).toContain('an hour');
      }
    },
  );

  it('tells both the same', async () => {
    const cwd = scratchDir();
    const view = await viewOf((await connect(cwd, MODERN)).client);
    expect(view.noPrompt).toEqual([INVALID_PARAMS, expect.stringContaining('Use reflect')]);
    expect(view).toEqual(await viewOf((await connect(cwd)).client));
  });

  it('answers calls that come with no probe, after the client has closed its end', async () => {
    const append = { name: 'memory_append', arguments: decision('Größe zählt '.repeat(9000)) };
    const answers = await answersTo(
      jsonLines([modernRequest(1, 'tools/call', append), modernRequest(2, 'ping')]),
    );
    expect(JSON.parse(answers[1].content[0].text)).toHaveProperty('seq', 1);
    expect(answers[2].code).toBe(METHOD_NOT_FOUND);
  });

  it('names its revision to a client from the future, which can then use it', async () => {
    const answers = await answersTo(
      jsonLines([
        modernRequest(1, 'server/discover', {}, '2099-01-01'),
        modernRequest(2, 'tools/list'),
      ]),
    );
    expect(answers[1]).toMatchObject({ code: UNSUPPORTED_REVISION, data: { supported: [MODERN] } });
    expect(answers[2].resultType).toBe('complete');
  });

  it.each(['2024-11-05', '2025-11-25'])('lets a client probe, then settle on %s', async (older) => {
    const answers = await answersTo(
      jsonLines([
        modernRequest(1, 'server/discover'),
        handshake(2, older),
        request(3, 'ping'),
        modernRequest(4, 'tools/list'),
      ]),
    );
    expect(answers[1].supportedVersions).toEqual([MODERN]);
    expect(answers[2].protocolVersion).toBe(older);
    expect(answers[3]).toEqual({});
    expect(Object.keys(answers[4])).toEqual(['tools']);
  });

  it('passes over lines that are not messages', async () => {
    const noise = '\nnull\n{\n[]\n{"id":7,"method":"ping"}\n';
    expect(await answersTo(`${noise}${JSON.stringify(request(1, 'ping'))}\r\n`)).toEqual({ 1: {} });
  });

  it('ends an open subscription when the client leaves', async () => {
    const child = spawnCli(['serve'], { cwd: scratchDir(), env });
    const exit = once(child, 'close');
    const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
    const next = async () => JSON.parse((await lines.next()).value);
    const notifications = { toolsListChanged: true };
    child.stdin.write(jsonLines([modernRequest(1, 'subscriptions/listen', { notifications })]));
    expect((await next()).method).toBe('notifications/subscriptions/acknowledged');
    child.stdin.end();
    expect(await next()).toMatchObject({ id: 1, result: { resultType: 'complete' } });
    expect((await exit)[0]).toBe(0);
  });
});

describe('over HTTP', () => {
  const cwd = scratchDir();
  const origin = 'https://app.example';
  let server;
  beforeAll(async () => {
    const tokens = { MCP_REMOTE_AUTH_TOKEN: SHARED, MCP_ADMIN_TOKEN: ADMIN };
    server = await startRemote({ cwd, env: { ...tokens, MCP_ALLOWED_ORIGINS: origin } });
  });

  const post = (message, headers = {}, { url } = server) =>
    send(`${url}/mcp`, {
      body: JSON.stringify(message),
      headers: headersFor({
        headers: { 'mcp-protocol-version': MODERN, 'mcp-method': message.method, ...headers },
      }),
    });
  const list = modernRequest(1, 'tools/list');

  it.each([
    ['a read-write', []],
    ['a read-only', ['--read-only']],
  ])('tells both the same, with %s token', async (_, flags) => {
    const { token } = await cliJson(['token', 'create', '--namespace', 'shop', ...flags], { cwd });
    const [modern, legacy] = await Promise.all(
      ['modern', 'http'].map((transport) => connectRemote(server, { transport, token })),
    );
    expect(modern.client.getNegotiatedProtocolVersion()).toBe(MODERN);
    const view = await viewOf(modern.client);
    expect(view.tools.some(({ name }) => name === 'memory_append')).toBe(flags.length === 0);
    expect(view).toEqual(await viewOf(legacy.client));
  });

  it("keeps one token's tools out of shared caches", async () => {
    expect(JSON.parse((await post(list)).body).result.cacheScope).toBe('private');
  });

  it.each([
    [{ authorization: 'Bearer wrong' }, 401],
    [{ origin: 'https://other.example' }, 403],
    [{ host: 'other.example' }, 403],
    [{ 'x-zaxy-session-id': '*' }, 400],
  ])('refuses %o with %d, in the same words', async (headers, status) => {
    const older = { ...headers, 'mcp-protocol-version': '2025-11-25' };
    const { body } = await post(request(1, 'tools/list'), older);
    expect(await post(list, headers)).toMatchObject({ status, body });
  });

  it.each([
    [list, { 'mcp-method': 'tools/call' }, HEADER_MISMATCH],
    [list, { 'mcp-protocol-version': '2025-11-25' }, HEADER_MISMATCH],
    [request(1, 'tools/list'), {}, INVALID_PARAMS],
    [
      modernRequest(1, 'tools/list', {}, '2099-01-01'),
      { 'mcp-protocol-version': '2099-01-01' },
      UNSUPPORTED_REVISION,
    ],
  ])(
    "gives a malformed request the revision's own error (case %#)",
    async (sent, headers, code) => {
      const { status, body } = await post(sent, headers);
      expect([status, JSON.parse(body).error.code]).toEqual([400, code]);
    },
  );

  it('shakes hands with a client that asks for a revision too new to have a handshake', async () => {
    const { body } = await post(handshake(1, MODERN));
    expect(JSON.parse(body).result.protocolVersion).toBe('2025-11-25');
  });

  it("lets a listed page send the revision's headers, and read the answer", async () => {
    const preflight = await send(`${server.url}/mcp`, { method: 'OPTIONS', headers: { origin } });
    expect(preflight.headers['access-control-allow-headers'].split(', ')).toEqual(
      expect.arrayContaining(['authorization', 'mcp-protocol-version', 'mcp-method', 'mcp-name']),
    );
    expect(await post(list, { origin })).toMatchObject({
      status: 200,
      headers: { 'access-control-allow-origin': origin },
    });
  });

  it('holds no subscription open, since no list changes', async () => {
    const notifications = { toolsListChanged: true };
    const { body } = await post(modernRequest(1, 'subscriptions/listen', { notifications }));
    expect(body).toMatch(/subscriptions\/acknowledged.*"resultType":"complete"/s);
  });

  it('counts both against one allowance, and logs only JSON', async () => {
    const limits = { MCP_REMOTE_AUTH_TOKEN: SHARED, MCP_RATE_LIMIT_REQUESTS: '2' };
    const limited = await startRemote({ cwd: scratchDir(), env: limits });
    const call = modernRequest(1, 'tools/call', { name: 'memory_list' });
    const modern = () => post(call, { 'mcp-name': 'memory_list' }, limited);
    const legacy = () => send(`${limited.url}/mcp`, { headers: headersFor({}) });
    const statuses = [];
    for (const next of [modern, legacy, modern, legacy]) statuses.push((await next()).status);
    expect(statuses).toEqual([200, 200, 429, 429]);
    await limited.stop();
    expect(limited.lines.map((line) => JSON.parse(line))).toContainEqual(
      expect.objectContaining({ event: 'call', tool: 'memory_list', token_id: 'shared' }),
    );
  });
});
