import { once } from 'node:events';
import { createServer, request as httpRequest } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { createInterface } from 'node:readline';
import { buffer, text } from 'node:stream/consumers';
import { StreamableHTTPClientTransport as ModernTransport } from '@modelcontextprotocol/client';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { SSEClientTransport } from '@modelcontextprotocol/sdk/client/sse.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { modernClient, spawnCli } from '@zaxy/tools/cli';
import { afterAll } from 'vitest';

export const SHARED = 'shared-0123456789abcdef0123456789';
export const ADMIN = 'admin-0123456789abcdef01234567890';

/** What `stop` resolves to. Windows has no SIGTERM, and kills the process. */
export const STOPPED = process.platform === 'win32' ? null : 0;

const cleanUps = [];
afterAll(async () => {
  for (const cleanUp of cleanUps.reverse()) await cleanUp();
});

/** Starts a command that listens on a free port, and waits for the URL that it prints. */
export async function startListener(args, options) {
  const child = spawnCli([...args, '--port', '0'], options);
  const exited = once(child, 'close').then(([code]) => code);
  const lines = [];
  const url = await new Promise((resolve, reject) => {
    createInterface({ input: child.stderr }).on('line', (line) => {
      lines.push(line);
      const [found] = /https?:\/\/127\.0\.0\.1:\d+/.exec(line) ?? [];
      if (found && /listening/i.test(line)) resolve(found);
    });
    void exited.then(() => reject(new Error(lines.join('\n'))));
  });
  const stop = () => (child.kill('SIGTERM'), exited);
  cleanUps.push(stop);
  return { url, lines, pid: child.pid, stop };
}

export function startRemote({ cwd, env }) {
  const options = { cwd, env: { PROJECTION_BACKEND: 'builtin', ...env } };
  return startListener(['serve', '--transport', 'http'], options);
}

export function headersFor({ token = SHARED, pin, headers }) {
  return { authorization: `Bearer ${token}`, ...(pin && { 'x-zaxy-session-id': pin }), ...headers };
}

/** How a client can connect. `modern` is Streamable HTTP, with no revision but 2026-07-28. */
const TRANSPORTS = {
  http: [StreamableHTTPClientTransport, '/mcp'],
  sse: [SSEClientTransport, '/sse'],
  modern: [ModernTransport, '/mcp'],
};

/** The SDK's client. `call` gives a tool's JSON, which for a failure is `{ error }`. */
export async function connectRemote({ url }, { transport = 'http', ...caller } = {}) {
  const options = { requestInit: { headers: headersFor(caller) } };
  const client =
    transport === 'modern' ? await modernClient() : new Client({ name: 'zaxy-test', version: '0' });
  cleanUps.push(() => client.close());
  const [Transport, path] = TRANSPORTS[transport];
  await client.connect(new Transport(new URL(path, url), options));
  const call = async (name, args = {}) =>
    JSON.parse((await client.callTool({ name, arguments: args })).content[0].text);
  return { client, call };
}

export const PING = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'ping' });

/** Unlike `fetch`, this can set Host and trust a private CA. */
function begin(url, { headers, ...options } = {}) {
  const accepts = {
    'content-type': 'application/json',
    accept: 'application/json, text/event-stream',
  };
  const request = (url.startsWith('https') ? httpsRequest : httpRequest)(url, {
    method: 'POST',
    agent: false,
    ...options,
    headers: { connection: 'keep-alive', ...accepts, ...headers },
  });
  const reply = once(request, 'response').then(async ([response]) => ({
    status: response.statusCode,
    headers: response.headers,
    body: await text(response),
  }));
  request.on('error', () => {});
  return { request, reply };
}

export function send(url, options = {}) {
  const { request, reply } = begin(url, options);
  request.end(options.method && options.method !== 'POST' ? undefined : (options.body ?? PING));
  return reply;
}

export const decision = (text, extra) => ({
  event_type: 'decision.made',
  actor: 'user',
  payload: { decision: text },
  ...extra,
});

/** A server of the test's own on a free loopback port. It keeps each request that it gets. */
export async function startFake(answer) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const { url, headers } = request;
    requests.push({ url, headers, body: await buffer(request) });
    answer(response, requests.at(-1));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => server.close().closeAllConnections();
  cleanUps.push(close);
  return { url: `http://127.0.0.1:${server.address().port}`, requests, close };
}
