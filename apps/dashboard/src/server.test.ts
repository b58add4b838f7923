import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { scratchDir } from '@zaxy/tools/testing';
import { beforeAll, expect, test } from 'vitest';
import { CURRENT, writeDemo } from '../test/demo.js';
import { openMemory, serve } from '../test/serve.js';
import { startDashboard } from './index.js';

const READS = [
  'overview',
  'sessions',
  'backend',
  'usage',
  'verify',
  'log?text=carts',
  'show?citation=e18',
  'blame?name=e18',
  'facts',
  'neighbourhood?citation=e18',
  'checkout?query=carts',
].map((route) => `/api/${route}`);

let workspace;
beforeAll(async () => {
  workspace = await writeDemo(scratchDir());
});
const logBytes = () => readFileSync(join(workspace, '.eventloom/bookshop-default.jsonl'), 'latin1');

/** Unlike `fetch`, it sends the path and the Host header as they are given. */
async function ask({ url }, path, options = {}) {
  const [response] = await once(request(url, { path, ...options }).end(), 'response');
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

test('answers every read, and leaves the log as it was', async () => {
  const [before, dashboard] = [logBytes(), await serve(workspace)];
  for (const path of READS) expect((await ask(dashboard, path)).status, path).toBe(200);
  const { body } = await ask(dashboard, '/api/checkout?query=where+are+carts+stored?');
  expect(JSON.parse(body).prompt).toContain(CURRENT);
  expect(logBytes()).toBe(before);
});

test('creates nothing in an empty workspace, or for an unknown session', async () => {
  const empty = scratchDir();
  const dashboard = await serve(empty);
  for (const path of READS) expect([200, 404]).toContain((await ask(dashboard, path)).status);
  expect(readdirSync(empty)).toEqual([]);

  const files = () => readdirSync(workspace, { recursive: true });
  const before = files();
  await ask(await serve(workspace), '/api/checkout?query=carts&session_id=unknown');
  expect(files()).toEqual(before);
});

test('rejects every write', async () => {
  const [before, dashboard] = [logBytes(), await serve(workspace)];
  for (const method of ['POST', 'PUT', 'PATCH', 'DELETE', 'OPTIONS']) {
    for (const path of ['/', '/api/append', ...READS]) {
      const { status, headers } = await ask(dashboard, path, { method });
      expect([status, headers.allow]).toEqual([405, 'GET, HEAD']);
    }
  }
  expect(logBytes()).toBe(before);
});

test('will not show a memory that records its reads', async () => {
  const starting = startDashboard(openMemory(workspace), { host: '127.0.0.1', port: 0 });
  await expect(starting).rejects.toThrow(/read-only memory/);
});

test('refuses foreign hosts and other sites', async () => {
  const dashboard = await serve(workspace);
  const status = async (headers, path = '/api/log') =>
    (await ask(dashboard, path, { headers })).status;
  for (const host of [
    'other.example',
    '127.0.0.1.example',
    'localhost:1@other.example',
    '192.0.2.7',
  ])
    expect([await status({ host }), await status({ host }, '/')], host).toEqual([403, 403]);
  for (const host of ['localhost', 'LOCALHOST:9000', '[::1]:8765'])
    expect(await status({ host }), host).toBe(200);
  expect(await status({ origin: 'https://other.example' })).toBe(403);
  expect(await status({ 'sec-fetch-site': 'same-site' })).toBe(403);
});

test('needs a token for any name beyond loopback, and then asks for it', async () => {
  const allowedHosts = ['Memory.example'];
  await expect(serve(workspace, { allowedHosts })).rejects.toThrow(/needs a token/);

  const token = 'a-long-enough-token';
  const dashboard = await serve(workspace, { allowedHosts, env: { ZAXY_DASHBOARD_TOKEN: token } });
  const status = async (path, given) =>
    (await ask(dashboard, path, { headers: { host: 'memory.example', authorization: given } }))
      .status;
  for (const path of READS) {
    expect(await status(path, ''), path).toBe(401);
    expect(await status(path, `Bearer ${token}!`), path).toBe(401);
    expect(await status(path, `Bearer ${token}`), path).toBe(200);
  }
});

test('answers under an allowed host that was given with its port', async () => {
  const env = { ZAXY_DASHBOARD_TOKEN: 'a-long-enough-token' };
  const dashboard = await serve(workspace, { allowedHosts: ['memory.example:8443'], env });
  const status = async (host) => (await ask(dashboard, '/', { headers: { host } })).status;
  expect([await status('memory.example:8443'), await status('other.example:8443')]).toEqual([
    200, 403,
  ]);
});

test.each([
  ['/../package.json', 404, 'not_found'],
  ['//', 404, 'not_found'],
  ['/api/constructor', 404, 'not_found'],
  ['/api/show?citation=e999', 404, 'not_found'],
  ['/api/show', 400, 'invalid_request'],
  ['/api/log?limit=1001', 400, 'invalid_request'],
  ['/api/log?before_seq=-1', 400, 'invalid_request'],
  ['/api/log?session_id=../other', 400, 'invalid_request'],
  ['/api/checkout?query=carts&as_of=soon', 400, 'invalid_request'],
])('answers %s with a clear error', async (path, expected, code) => {
  const { status, body } = await ask(await serve(workspace), path);
  expect([status, JSON.parse(body).error.code]).toEqual([expected, code]);
});

test('lets the page load nothing from elsewhere', async () => {
  const { headers } = await ask(await serve(workspace), '/');
  expect(headers['content-security-policy']).toMatch(/^default-src 'none'; script-src 'self';/);
});

test('says when its port is taken', async () => {
  const port = Number(new URL((await serve(workspace)).url).port);
  await expect(serve(workspace, { port })).rejects.toThrow(/it is in use/);
});
