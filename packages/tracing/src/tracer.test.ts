import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { startProxy } from '@zaxy/tools/proxy';
import { expect, it, onTestFinished, vi } from 'vitest';
import { readDestinations } from './destinations.js';
import { createTracer } from './tracer.js';

async function traceOnce(settings, answer = (response) => response.end()) {
  const requests = [];
  const server = createServer(async (request, response) => {
    requests.push({
      url: request.url,
      headers: request.headers,
      body: String(await buffer(request)),
      socket: request.socket,
    });
    answer(response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const env = {
    OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${server.address().port}/`,
    ...settings,
  };
  const onNotice = vi.fn();
  const tracer = createTracer({ setting: (name) => env[name], onNotice });
  expect(
    tracer.span(
      'ask',
      () => 7,
      () => ({ query: 'pelican password=hunter22' }),
    ),
  ).toBe(7);
  await tracer.close();
  await vi.waitFor(() => expect(requests).toHaveLength(1));
  return { ...requests[0], onNotice };
}

it('follows the standard variables', async () => {
  const { url, headers, body } = await traceOnce({
    OTEL_EXPORTER_OTLP_HEADERS: 'x-key=a%20b',
    OTEL_EXPORTER_OTLP_PROTOCOL: 'http/protobuf',
    OTEL_SERVICE_NAME: 'team-memory',
    OTEL_RESOURCE_ATTRIBUTES: 'region=north',
  });
  expect(url).toBe('/v1/traces');
  expect(headers).toMatchObject({ 'x-key': 'a b', 'content-type': 'application/x-protobuf' });
  expect(body).toMatch(/north[^]*team-memory[^]*query_hash/);
  expect(body).not.toContain('pelican');
});

it('sends the query, still without secrets, when the user opts in', async () => {
  expect((await traceOnce({ TRACE_RAW_QUERIES: 'true' })).body).toContain(
    'pelican password=[REDACTED]',
  );
});

it('says when spans are refused', async () => {
  const { onNotice } = await traceOnce({}, (response) => response.writeHead(401).end());
  expect(onNotice.mock.calls).toEqual([[expect.stringContaining('status 401')]]);
});

it('lets go of a collector that never answers', async () => {
  const { socket } = await traceOnce({ OTEL_EXPORTER_OTLP_TIMEOUT: '1000000' }, () => {});
  await vi.waitFor(() => expect(socket.destroyed).toBe(true));
});

it.each([
  [{}, []],
  [{ PATHLIGHT_ENABLED: 'false', PATHLIGHT_URL: 'http://p' }, []],
  [{ PATHLIGHT_ENABLED: 'true', OTEL_SDK_DISABLED: 'true' }, []],
  [{ OTEL_EXPORTER_OTLP_ENDPOINT: 'http://c', OTEL_TRACES_EXPORTER: 'none' }, []],
  [{ OTEL_TRACES_EXPORTER: 'otlp' }, ['http://localhost:4318/v1/traces']],
  [
    { PATHLIGHT_ENABLED: 'True', OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: 'http://c/in' },
    ['http://localhost:4100/v1/otlp/traces', 'http://c/in'],
  ],
])('reads %o as the destinations %j', (env, urls) => {
  expect(readDestinations((name) => env[name]).map(({ url }) => url.href)).toEqual(urls);
});

it('exports through a proxy', async () => {
  const proxy = await startProxy((_, response) => response.end());
  const env = { OTEL_EXPORTER_OTLP_ENDPOINT: 'http://traces.test', HTTP_PROXY: proxy.url };
  const tracer = createTracer({ setting: (name) => env[name], onNotice: vi.fn() });
  tracer.span(
    'ask',
    () => 7,
    () => ({}),
  );
  await tracer.close();
  await vi.waitFor(() =>
    expect(proxy.asked).toEqual([{ method: 'POST', url: 'http://traces.test/v1/traces' }]),
  );
});
