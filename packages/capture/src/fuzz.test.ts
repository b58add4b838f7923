import { prepareDraft } from '@zaxy/eventloom';
import { floods, jumbles } from '@zaxy/tools/hostile';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { FRAGMENTS, hookPayloadsWith, recordsWith } from '../test/hostile.js';
import { jsonl, read } from '../test/read.js';
import { captureHook, HOOK_CLIENTS, parseHook } from './index.js';

const RUNS = { seed: 1, numRuns: 150 };

/** Captures a hook, and checks that the log would take what comes of it. */
function capture(client, payload) {
  const hook = parseHook(client, JSON.stringify(payload));
  const { drafts, fallbackDrafts = [] } = captureHook(hook, { invocationId: 'run' });
  return [...drafts, ...fallbackDrafts].map(prepareDraft);
}

/** A copy with one value, at any depth, replaced by another. */
function mutated(value, [choice, ...deeper], replacement) {
  const keys = typeof value === 'object' && value !== null ? Object.keys(value) : [];
  if (choice === undefined || keys.length === 0) return replacement;
  const key = keys[choice % keys.length];
  return Object.assign(structuredClone(value), { [key]: mutated(value[key], deeper, replacement) });
}
const anyValue = fc.oneof(fc.jsonValue({ maxDepth: 2 }), jumbles(FRAGMENTS));
const route = fc.array(fc.nat(), { minLength: 2, maxLength: 6 });

it.each(Object.keys(recordsWith('')))('reads on past any value in a %s record', async (format) => {
  const records = recordsWith('heron')[format];
  const property = fc.asyncProperty(route, anyValue, async (path, value) => {
    const { events } = await read(jsonl([...records, ...mutated(records, path, value)]));
    expect(JSON.stringify(events)).toContain('heron');
  });
  await fc.assert(property, RUNS);
});

it.each(HOOK_CLIENTS)('takes or refuses any value in a %s hook', (client) => {
  const payloads = hookPayloadsWith('heron');
  const property = fc.property(route, anyValue, (path, value) => {
    try {
      capture(client, mutated(payloads, path, value)[path[0] % payloads.length]);
    } catch (error) {
      expect(error).toMatchObject({ code: 'invalid_request' });
    }
  });
  fc.assert(property, { ...RUNS, numRuns: 400 });
});

it('captures a prompt, a command and an output of 1 MiB each', () => {
  for (const text of floods(FRAGMENTS)) {
    const [prompt, command] = hookPayloadsWith(text);
    expect(capture('claude', prompt).length).toBeGreaterThan(0);
    expect(JSON.stringify(capture('claude', command)).length).toBeLessThan(100_000);
  }
});
