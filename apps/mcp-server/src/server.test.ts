import { execFileSync } from 'node:child_process';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import { countTokens, Memory } from '@zaxy/memory';
import { scratchDir } from '@zaxy/tools/testing';
import { describe, expect, it, onTestFinished } from 'vitest';
import { createServer } from './index.js';

async function connect(options) {
  const settings = { PROJECTION_BACKEND: 'builtin', EVENTLOOM_THREAD: 'shop' };
  const memory = new Memory({ cwd: scratchDir(), settings, ...options });
  onTestFinished(() => memory.close());
  const [near, far] = InMemoryTransport.createLinkedPair();
  const client = new Client({ name: 'test', version: '0' });
  await createServer(memory, { version: '0' }).connect(far);
  await client.connect(near);
  const call = async (name, args) => {
    const { content, isError = false } = await client.callTool({ name, arguments: args });
    expect(content).toHaveLength(1);
    return { isError, result: JSON.parse(content[0].text) };
  };
  return { client, call };
}

it('teaches all tools in under 3,000 tokens, with flat schemas and annotations', async () => {
  const { client } = await connect();
  const { tools } = await client.listTools();
  expect(countTokens(JSON.stringify(tools) + client.getInstructions())).toBeLessThan(3000);
  for (const { inputSchema, annotations, description } of tools) {
    expect(description.length).toBeLessThan(2000);
    expect(annotations.openWorldHint).toBe(false);
    for (const property of Object.values(inputSchema.properties))
      expect(property.type).toBeTypeOf('string');
  }
});

it('says what it is and when to call which tool in the one line that Codex shows', async () => {
  const { client } = await connect();
  const [line] = client.getInstructions().split('\n');
  expect(line.length).toBeLessThanOrEqual(250);
  expect(line).toMatch(/^Zaxy is .*memory.* memory_checkout before .* memory_append to record /);
  const names = (await client.listTools()).tools.map(({ name }) => name);
  expect(names).toEqual(expect.arrayContaining(client.getInstructions().match(/memory_\w+/g)));
});

it('takes objects and numbers sent as text, and nulls', async () => {
  const { call } = await connect();
  const payload = '{"decision":"Use Redis"}';
  await call('memory_append', {
    event_type: 'decision.made',
    actor: 'user',
    payload,
    session_id: null,
  });
  const { result } = await call('memory_query', {
    query: 'redis',
    limit: '5',
    temporal_filter: 'null',
  });
  expect(result).toMatchObject([{ content: 'Use Redis', source: 'keyword' }]);
});

it.each([
  ['memory_nap', {}, 'unknown_tool'],
  ['memory_query', {}, 'invalid_request'],
  ['memory_query', { query: 'a', limit: 0 }, 'invalid_request'],
  ['memory_query', { query: 'a', colour: 'red' }, 'invalid_request'],
  ['memory_query', { query: 'a', session_id: '../up' }, 'invalid_request'],
  ['memory_query', { query: 'a'.repeat(4097) }, 'limit_exceeded'],
  ['memory_checkout', { query: 'a', temporal_filter: 'soon' }, 'invalid_request'],
  ['memory_invalidate', { entity_name: 'a', entity_type: 'b' }, 'not_found'],
])('fails %s (case %#) with a code and a next step', async (name, args, code) => {
  const { call } = await connect();
  expect(await call(name, args)).toEqual({
    isError: true,
    result: { error: { code, message: expect.any(String), remediation: expect.any(String) } },
  });
});

describe('warnings', () => {
  const note = { key: 'ports', body: 'The shop listens on 8443.' };

  it('follow an empty list, and ride on the first item of another', async () => {
    const embedder = { model: 'm', embed: () => Promise.reject(new Error('Out of order.')) };
    const { client, call } = await connect({ embedder });
    await call('memory_add', note);
    const warnings = [expect.stringContaining('Out of order')];
    const { content } = await client.callTool({
      name: 'memory_query',
      arguments: { query: 'yak' },
    });
    expect(content.map(({ text }) => JSON.parse(text))).toEqual([[], { warnings }]);
    expect((await call('memory_query', { query: 'shop' })).result).toMatchObject([{ warnings }]);
  });

  it.each([
    ['memory_verbatim', { query: 'yak' }],
    ['memory_search', { query: 'yak' }],
    ['memory_get', { key: 'ports' }],
    ['memory_get', { key: 'absent' }],
    ['memory_add', note],
    ['memory_feedback', { feedback: 'helpful', entity_name: 'ports' }],
    ['memory_invalidate', { entity_name: 'ports' }],
    ['memory_capabilities', {}],
    ['memory_replay', {}],
  ])('tell %s %o, once, that the log had to be restored', async (name, args) => {
    const cwd = scratchDir();
    execFileSync('git', ['init', '-q'], { cwd });
    await (await connect({ cwd })).call('memory_add', note);
    execFileSync('git', ['clean', '-qfdx'], { cwd });
    const { client } = await connect({ cwd });
    const warningsOfCall = async () =>
      JSON.parse((await client.callTool({ name, arguments: args })).content.at(-1).text).warnings;
    expect(await warningsOfCall()).toEqual([expect.stringMatching(/restored/i)]);
    expect((await warningsOfCall()) ?? []).toEqual([]);
  });
});
