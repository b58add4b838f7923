import { floods, jumbles } from '@zaxy/tools/hostile';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { openWorkspace } from '../test/workspace.js';
import { countTokens } from './index.js';

const QUERY_PARTS = ['last ', 'week', '3 days ago', 'May 2024', '99999', 'e1#', 'a/b.ts', '`', '?'];

it('answers any query within its budget', async () => {
  const { session, say } = await openWorkspace({ readOnly: true });
  await say('A heron came last week.');
  const ask = async (query) => {
    const { prompt, diagnostics } = await session.checkout(query, { maxTokens: 60 });
    expect(countTokens(prompt)).toBeLessThanOrEqual(60);
    expect(diagnostics.degraded_lanes).toEqual([]);
  };
  const property = fc.asyncProperty(jumbles(QUERY_PARTS), (text) => ask(`heron ${text}`));
  await fc.assert(property, { seed: 1, numRuns: 200 });
  for (const text of floods(QUERY_PARTS)) await ask(text.slice(0, 4096));
});

it('stores, finds, excerpts and counts a turn of 1 MiB', async () => {
  for (const text of floods()) {
    const { session, say } = await openWorkspace();
    await say(`heron ${text}`);
    const { prompt } = await session.checkout('heron');
    expect(prompt).toContain('heron');
    expect(countTokens(prompt)).toBeLessThanOrEqual(2000);
    expect(countTokens(text)).toBeLessThanOrEqual(Buffer.byteLength(text));
  }
});
