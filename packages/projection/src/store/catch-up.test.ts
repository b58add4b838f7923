import { readFileSync, writeFileSync } from 'node:fs';
import { expect, it, onTestFinished } from 'vitest';
import { draft, TestSession } from '../conformance/session.js';
import { catchUp, lagOf } from './catch-up.js';

/** Holds nothing but its cursor. */
function cursorStore() {
  let cursor = null;
  return {
    cursor: async () => cursor,
    apply: async (_scope, batch) => Boolean((cursor = batch.cursor)),
    reset: async () => (cursor = null),
  };
}

it('rebuilds a store that stopped short of an erasure which the log no longer has', async () => {
  const [session, store] = [await TestSession.create(), cursorStore()];
  onTestFinished(() => session.remove());
  const { log, scope } = session;
  await session.record(draft('decision.made', { decision: 'heron' }));
  const older = readFileSync(log.location);
  await log.erase({ actor: 'user', targets: [{ seq: 2 }] });
  await session.record();
  const stopping = new AbortController();
  const options = { batchEvents: 1, signal: stopping.signal, onProgress: () => stopping.abort() };
  await catchUp(store, scope, log, session.ledger, options);

  writeFileSync(log.location, older);
  await session.record();
  await session.project(store);
  expect(lagOf(await store.cursor(), session.ledger)).toBe(0);
});
