import { join } from 'node:path';
import { repositoryRoot } from '@zaxy/tools/testing';
import { expect, it, onTestFinished, vi } from 'vitest';
import { openWorkspace } from '../../test/workspace.js';

// After a deliberate change, `npm test -w packages/memory -- --update` rewrites the example.
it('keeps the documented checkout true', async () => {
  vi.useFakeTimers({ now: Date.UTC(2026, 2, 14, 9, 30), toFake: ['Date'] });
  onTestFinished(() => vi.useRealTimers());
  const { append, decide, say, session } = await openWorkspace({
    settings: { EVENTLOOM_THREAD: 'shop-default' },
  });
  await append('rule.declared', {
    rule: 'Run the linter before each commit',
    observed_at: '2026-01-05',
  });
  const first = await decide('Use Redis for the session cache', { observed_at: '2026-01-12' });
  await say('The session cache was empty again after the restart.', { observed_at: '2026-02-02' });
  await decide('Use SQLite for the session cache', {
    rationale: 'It survives restarts',
    supersedes: first.citation,
  });

  const result = await session.checkout('What do we use for the session cache?', { detail: true });
  const example = join(repositoryRoot, 'docs/examples/memory-checkout-contract.json');
  await expect(`${JSON.stringify(result, null, 2)}\n`).toMatchFileSnapshot(example);
});
