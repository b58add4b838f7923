import { join } from 'node:path';
import { expect, it } from 'vitest';
import { brokenSignatures } from './signatures/check.js';
import { ENTRIES } from './signatures/sources.js';

/** An update compiles every package, which the check alone does not. */
const UPDATE_TIMEOUT_MS = 600_000;

it("keeps the signatures of each package's exports", { timeout: UPDATE_TIMEOUT_MS }, async () => {
  const fixture = join(import.meta.dirname, 'fixtures/signatures.d.ts');
  const breaks = await brokenSignatures(fixture, ENTRIES, {
    update: Boolean(process.env.ZAXY_TEST_UPDATE_PINS),
    // Its functions take a search's working state, which no program can build or get.
    namesOnly: ['@zaxy/retrieval FACTORS'],
  });
  expect(breaks, 'Programs rely on what signatures.d.ts declares').toEqual([]);
});
