import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { cliJson, runCli } from '@zaxy/tools/cli';
import { scratchDir } from '@zaxy/tools/testing';
import { beforeAll, expect, it, vi } from 'vitest';
import { send, startFake, startListener, STOPPED } from './remote.js';

const cwd = scratchDir();
const env = {
  EVENTLOOM_THREAD: 's',
  PROJECTION_BACKEND: 'builtin',
  PACKET_UPSTREAM_API_KEY: 'upstreamwords',
};
const logText = () => readFileSync(join(cwd, '.eventloom/s.jsonl'), 'utf8');
const recorded = (prompt) =>
  vi.waitFor(
    () =>
      JSON.parse(
        logText()
          .split('\n')
          .find((line) => line.includes(prompt)),
      ).payload,
    10_000,
  );
const piece = (content) => `data: ${JSON.stringify({ choices: [{ delta: { content } }] })}\n\n`;

let upstream, proxy, answer;
const ask = (content, { path = '/v1/chat/completions', signal } = {}) =>
  fetch(proxy.url + path, {
    method: 'POST',
    headers: { authorization: 'Bearer clientwords' },
    body: JSON.stringify({ model: 'm', messages: [{ role: 'user', content }] }),
    signal,
  });

beforeAll(async () => {
  upstream = await startFake((response) => answer(response));
  proxy = await startListener(['packet-analyzer', '--upstream-base-url', `${upstream.url}/v1`], {
    cwd,
    env,
  });
});

it('passes each piece of a stream on before the next is sent, and makes the call recallable', async () => {
  let held;
  answer = (response) =>
    (held = response.writeHead(200, { 'x-request-id': '7' })).write(piece('Use Val'));
  const response = await ask('Which cache suits us?');
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  expect((await reader.read()).value).toBe(piece('Use Val'));
  const rest = `${piece('key, café')}data: [DONE]\n\n`;
  held.end(rest);
  expect((await reader.read()).value).toBe(rest);
  expect(response.headers.get('x-request-id')).toBe('7');

  const payload = await recorded('Which cache');
  expect(payload).toMatchObject({ model: 'm', status_code: 200, reply: 'Use Valkey, café' });
  expect(payload).not.toHaveProperty('incomplete');
  expect((await cliJson(['memory', 'checkout', 'cache'], { cwd, env })).prompt).toContain('Valkey');
});

it('reads a compressed error, and stores no credential', async () => {
  const body = JSON.stringify({ error: { message: 'upstreamwords and querywords are wrong' } });
  answer = (response) =>
    response.writeHead(401, { 'content-encoding': 'gzip' }).end(gzipSync(body));
  const response = await ask('Try clientwords', { path: '/chat/completions?key=querywords' });
  expect([response.status, await response.text()]).toEqual([401, body]);
  expect(upstream.requests.at(-1)).toMatchObject({
    url: '/v1/chat/completions?key=querywords',
    headers: { authorization: 'Bearer upstreamwords' },
  });
  expect((await recorded('Try ')).error).toBe('[REDACTED] and [REDACTED] are wrong');
  expect(logText()).not.toContain('words');
});

it('reads a zstd stream that has a frame for each of many events', async () => {
  // The magic number, a size in one byte, and one last block that is not compressed.
  const frame = (text) => {
    const block = (text.length << 3) | 1;
    const head = [0x28, 0xb5, 0x2f, 0xfd, 0x20, text.length, block & 255, block >> 8, 0];
    return Buffer.concat([Buffer.from(head), Buffer.from(text)]);
  };
  const events = [...Array(12_000).fill(piece('')), piece('At last.'), 'data: [DONE]\n\n'];
  const headers = { 'content-encoding': 'zstd', 'content-type': 'text/event-stream' };
  answer = (response) => response.writeHead(200, headers).end(Buffer.concat(events.map(frame)));
  const body = JSON.stringify({ messages: [{ role: 'user', content: 'Framed?' }] });
  await send(`${proxy.url}/v1/chat/completions`, { body });
  expect((await recorded('Framed?')).reply).toBe('At last.');
});

it('passes a zstd reply on as it is, and reads it', async () => {
  // `zstd` made this of a chat completion.
  const packed = Buffer.from(
    'KLUv/QRY5QEARAN7ImNob2ljZXMiOlt7Im1lc3NhZ2UiOnsiY29udGVudCI6IlNxdWVlemUgaXQuICJ9fV19AQAPnyplAfXOJw==',
    'base64',
  );
  answer = (response) => response.writeHead(200, { 'content-encoding': 'zstd' }).end(packed);
  const body = gzipSync(JSON.stringify({ messages: [{ role: 'user', content: 'Packed?' }] }));
  const headers = { 'content-encoding': 'gzip' };
  const reply = await send(`${proxy.url}/v1/chat/completions`, { body, headers });
  expect(reply).toMatchObject({ body: String(packed), headers: { 'content-encoding': 'zstd' } });
  expect(upstream.requests.at(-1).body).toEqual(body);
  const payload = await recorded('Packed?');
  expect(payload.reply.trim()).toBe('Squeeze it. '.repeat(20).trim());
  expect(payload).not.toHaveProperty('incomplete');
});

it('records an error in a stream, and a stream that the upstream breaks off', async () => {
  answer = (response) => response.end(`${piece('So')}data: {"type":"error","message":"Busy"}\n\n`);
  await (await ask('Overloaded?')).text();
  expect(await recorded('Overloaded?')).toMatchObject({ reply: 'So', error: 'Busy' });

  let held;
  answer = (response) => (held = response).write(piece('So'));
  const reader = (await ask('Broken?')).body.getReader();
  await reader.read();
  held.destroy();
  await expect(reader.read()).rejects.toThrow();
  expect(await recorded('Broken?')).toMatchObject({
    reply: 'So',
    error: expect.stringContaining('broke off its reply'),
    incomplete: true,
  });
});

it('ends the upstream call when the client leaves, and records what had come', async () => {
  const closed = vi.fn();
  answer = (response) => response.on('close', closed).write(piece('Half'));
  const leaving = new AbortController();
  await (await ask('Never mind', { signal: leaving.signal })).body.getReader().read();
  leaving.abort();
  expect(await recorded('Never mind')).toMatchObject({ reply: 'Half', incomplete: true });
  await vi.waitFor(() => expect(closed).toHaveBeenCalled());
});

it('refuses web pages, and an address that is not loopback', async () => {
  const before = upstream.requests.length;
  for (const headers of [{ origin: 'https://other.example' }, { host: 'other.example' }]) {
    expect((await send(`${proxy.url}/v1/chat/completions`, { headers })).status).toBe(403);
  }
  const asImage = { method: 'GET', body: '', headers: { 'sec-fetch-site': 'cross-site' } };
  expect((await send(`${proxy.url}/v1/models`, asImage)).status).toBe(403);
  expect(upstream.requests).toHaveLength(before);
  for (const host of ['0.0.0.0', join(cwd, 'socket')]) {
    const args = ['packet-analyzer', '--upstream-base-url', upstream.url, '--host', host];
    expect((await runCli(args, { cwd })).code, host).toBe(2);
  }
});

it('answers 502 when the upstream is down, and ends cleanly', async () => {
  upstream.close();
  expect((await ask('Anyone?')).status).toBe(502);
  expect(await recorded('Anyone?')).toMatchObject({ status_code: 502, incomplete: true });
  expect(await proxy.stop()).toBe(STOPPED);
});
