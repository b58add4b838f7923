import { once } from 'node:events';
import { request } from 'node:http';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { lockFile } from '@zaxy/eventloom';
import { cliJson, runCli } from '@zaxy/tools/cli';
import { scratchDir } from '@zaxy/tools/testing';
import { beforeAll, describe, expect, it, vi } from 'vitest';
import { connectRemote, decision, headersFor, PING, send, SHARED, startRemote } from './remote.js';

const env = { MCP_REMOTE_AUTH_TOKEN: SHARED };

describe('the front door', () => {
  let server;
  const post = (headers, options) =>
    send(`${server.url}/mcp`, { headers: headersFor({ headers }), ...options });
  beforeAll(async () => {
    const allowed = {
      MCP_ALLOWED_HOSTS: 'memory.example',
      MCP_ALLOWED_ORIGINS: 'https://app.example',
    };
    server = await startRemote({ cwd: scratchDir(), env: { ...env, ...allowed } });
  });

  it('answers the health route without a token, and nothing else', async () => {
    expect(await send(`${server.url}/health`, { method: 'GET' })).toMatchObject({
      status: 200,
      body: '{"status":"ok"}',
    });
    for (const [path, method] of [
      ['/mcp', 'POST'],
      ['/sse', 'GET'],
      ['/messages/?sessionId=1', 'POST'],
    ]) {
      for (const authorization of [
        '',
        'Bearer',
        `Bearer ${SHARED}x`,
        SHARED,
        `Bearer zaxy_${'a'.repeat(48)}`,
      ]) {
        const { status, headers } = await send(server.url + path, {
          method,
          headers: { authorization },
        });
        expect([status, headers['www-authenticate']]).toEqual([401, 'Bearer realm="zaxy"']);
      }
    }
  });

  it.each([
    [{ host: 'other.example' }, 403],
    [{ host: 'localhost.other.example' }, 403],
    [{ host: 'Memory.example:8443' }, 200],
    [{ host: '[::1]:80' }, 200],
    [{ origin: 'https://other.example' }, 403],
    [{ origin: 'null' }, 403],
    [{ origin: 'https://app.example' }, 200],
  ])('gives %o the status %d', async (headers, status) => {
    expect((await post(headers)).status).toBe(status);
  });

  it('refuses bodies that are too large or malformed, and goes on serving', async () => {
    const body = ' '.repeat(5 << 20) + PING;
    expect((await post({}, { body })).status).toBe(413);
    expect((await post({ 'transfer-encoding': 'chunked' }, { body })).status).toBe(413);
    for (const wrong of ['{', '', 'null', '{"a":1}'])
      expect((await post({}, { body: wrong })).status).toBe(400);
    expect((await post({}, { method: 'GET' })).status).toBe(405);
    expect((await send(`${server.url}/other`)).body).toContain('Use /mcp');
    expect((await post({})).status).toBe(200);
  });

  it("takes a stream's messages only from the caller that opened it", async () => {
    const opening = request(`${server.url}/sse`, { headers: headersFor({ pin: 'a' }) }).end();
    const [stream] = await once(opening, 'response');
    const [, path] = /data: (.*)/.exec(await once(stream, 'data'));
    const statusAs = async (pin) =>
      (await send(server.url + path, { headers: headersFor({ pin }) })).status;
    expect([await statusAs('b'), await statusAs(), await statusAs('a')]).toEqual([404, 404, 202]);
    opening.destroy();
  });
});

it('does not start without a token', async () => {
  const { code, stderr } = await runCli(['serve', '--transport', 'sse', '--port', '0'], {
    cwd: scratchDir(),
  });
  expect([code, stderr]).toEqual([1, expect.stringContaining('zaxy token create')]);
});

it('limits the rate of each caller apart, batches included', async () => {
  const { url } = await startRemote({
    cwd: scratchDir(),
    env: { ...env, MCP_RATE_LIMIT_REQUESTS: '3' },
  });
  const post = (caller, body) => send(`${url}/mcp`, { headers: headersFor(caller), body });
  for (const [caller, status] of [
    [{ token: 'wrong' }, 401],
    [{ pin: 'a' }, 200],
    [{ pin: 'b' }, 200],
  ]) {
    for (let count = 0; count < 3; count++) expect((await post(caller)).status).toBe(status);
    const { status: limited, headers } = await post(caller);
    expect([limited, headers['retry-after']]).toEqual([429, expect.stringMatching(/^[1-6]\d?$/)]);
  }
  expect((await post({ pin: 'c' }, `[${Array(4).fill(PING)}]`)).status).toBe(429);
});

const withSignals = it.skipIf(process.platform === 'win32');

withSignals('answers the calls under way before it ends on SIGTERM', async () => {
  const cwd = scratchDir();
  const server = await startRemote({ cwd, env });
  const clients = await Promise.all(
    ['http', 'sse', 'modern'].map((transport) => connectRemote(server, { transport, pin: 's' })),
  );
  await clients[0].call('memory_append', decision('first'));
  const lock = await lockFile(join(cwd, '.eventloom/s.jsonl'), 'exclusive');
  const calls = clients.map(({ call }) => call('memory_append', decision('held up')));
  // A later message on each connection shows that the calls have arrived.
  await sleep(100);
  await Promise.all(clients.map(({ client }) => client.listTools()));

  const exit = server.stop();
  await vi.waitFor(() => expect(server.lines.join()).toContain('stopping'), 5000);
  await expect(send(`${server.url}/health`, { method: 'GET' })).rejects.toThrow();
  lock.release();
  expect((await Promise.all(calls)).map(({ seq }) => seq).sort()).toEqual([2, 3, 4]);
  expect(await exit).toBe(0);
});

it('serves 50 clients at once in 100 namespaces without an error', async () => {
  const cwd = scratchDir();
  const server = await startRemote({ cwd, env });
  const work = async (_, number) => {
    const { call, client } = await connectRemote(server, {
      transport: ['http', 'sse', 'modern'][number % 3],
    });
    for (let round = 0; round < 2; round++) {
      const session_id = `n${number}-${round}`;
      expect(
        await call('memory_append', decision(`Use ${session_id}`, { session_id })),
      ).toHaveProperty('seq', 1);
      expect((await call('memory_checkout', { query: session_id, session_id })).prompt).toContain(
        `Use ${session_id}`,
      );
      expect(
        await call('memory_append', decision(session_id, { session_id: 'common' })),
      ).toHaveProperty('seq');
    }
    await client.close();
  };
  await Promise.all(Array.from({ length: 50 }, work));
  const { sessions } = await cliJson(['memory', 'status', '--projection-backend', 'builtin'], {
    cwd,
  });
  expect(sessions).toContainEqual(
    expect.objectContaining({ session_id: 'common', event_count: 100, integrity_ok: true }),
  );
});
