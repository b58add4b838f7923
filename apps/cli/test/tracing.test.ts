import { sha256 } from '@zaxy/eventloom';
import { cliJson, connectMcp, runCli } from '@zaxy/tools/cli';
import { scratchDir } from '@zaxy/tools/testing';
import { expect, it, vi } from 'vitest';
import { decision, startFake } from './remote.js';

const place = (env) => ({ cwd: scratchDir(), env: { PROJECTION_BACKEND: 'builtin', ...env } });
const APPEND = ['memory', 'append', 'goal.created', '{"title": "Ship"}'];

function spansOf({ requests }) {
  return requests
    .flatMap(({ body }) => JSON.parse(body).resourceSpans[0].scopeSpans[0].spans)
    .map(({ attributes, ...span }) => ({
      ...span,
      ...Object.fromEntries(attributes.map(({ key, value }) => [key, Object.values(value)[0]])),
    }));
}

it('sends Pathlight a span for each call and lane, with the query hashed', async () => {
  const collector = await startFake((response) => response.end('{}'));
  const { call, close } = await connectMcp(
    place({
      PATHLIGHT_ENABLED: 'true',
      PATHLIGHT_URL: collector.url,
      PATHLIGHT_ACCESS_TOKEN: 'abc',
      PATHLIGHT_PROJECT_ID: 'shop',
      OTEL_BSP_SCHEDULE_DELAY: '20',
    }),
  );
  const query = 'Use Valkey';
  await call('memory_append', decision(query));
  await Promise.all([call('memory_query', { query }), call('memory_checkout', { query })]);
  await call('memory_add', { key: 'cache', body: query });
  await call('memory_search', { query });
  await expect(call('memory_verbatim', { query, limit: 0 })).rejects.toThrow();
  await vi.waitFor(() => expect(spansOf(collector).at(-1).name).toBe('memory_verbatim'), 10_000);
  await close();

  const spans = spansOf(collector);
  const named = (name) => spans.find((span) => span.name === name);
  expect(collector.requests[0]).toMatchObject({
    url: '/v1/otlp/traces',
    headers: { authorization: 'Bearer abc' },
  });
  expect(
    JSON.parse(collector.requests[0].body).resourceSpans[0].resource.attributes,
  ).toContainEqual({ key: 'pathlight.project_id', value: { stringValue: 'shop' } });
  expect(named('memory_append')).toMatchObject({
    event_type: 'decision.made',
    actor: 'user',
    seq: 1,
  });
  expect(named('memory_add').outcome).toBe('added');
  expect(named('memory_verbatim').status).toEqual({ code: 2, message: 'invalid_request' });
  for (const { spanId, query_hash } of ['memory_query', 'memory_checkout', 'memory_search'].map(
    named,
  )) {
    expect(query_hash).toBe(sha256(query));
    const lanes = spans
      .filter(({ parentSpanId }) => parentSpanId === spanId)
      .map(({ name }) => name);
    expect(lanes.sort()).toEqual(['lane.exact', 'lane.keyword', 'lane.traversal', 'lane.verbatim']);
  }
  expect(JSON.stringify(spans)).not.toContain('Valkey');
});

it('sends the spans of a command before it ends', async () => {
  const collector = await startFake((response) => response.end('{}'));
  await cliJson(APPEND, place({ OTEL_EXPORTER_OTLP_ENDPOINT: collector.url }));
  await vi.waitFor(
    () => expect(spansOf(collector)).toMatchObject([{ name: 'memory_append' }]),
    5000,
  );
});

it('ends a command well with a wrong URL or a collector that never answers', async () => {
  const silent = await startFake(() => {});
  const endless = {
    OTEL_EXPORTER_OTLP_ENDPOINT: silent.url,
    OTEL_EXPORTER_OTLP_TIMEOUT: '1000000',
    OTEL_BSP_EXPORT_TIMEOUT: '1000000',
  };
  expect(await runCli(APPEND, place(endless))).toMatchObject({ code: 0, stderr: '' });
  const wrong = await runCli(APPEND, place({ PATHLIGHT_ENABLED: '1', PATHLIGHT_URL: 'nowhere' }));
  expect(wrong).toMatchObject({ code: 0, stderr: expect.stringContaining('PATHLIGHT_URL is not') });
});

it('is not started by a hook', async () => {
  const input = JSON.stringify({ session_id: 'a', hook_event_name: 'SessionStart' });
  const options = { ...place({ PATHLIGHT_ENABLED: '1', PATHLIGHT_URL: 'nowhere' }), input };
  expect(await runCli(['hook', '--client', 'claude'], options)).toMatchObject({ stderr: '' });
});
