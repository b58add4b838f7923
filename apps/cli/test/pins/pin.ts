import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchDir } from '@zaxy/tools/testing';
import { expect } from 'vitest';

const fixture = (name) => join(import.meta.dirname, 'fixtures', name);
const linesOf = (path) => readFileSync(path, 'utf8').trim().split('\n');

/**
 * Each line of the fixture is a promise. `lines` may make new ones, but must keep them all.
 * `internalLines` keep a promise that was made, and make none.
 */
export function expectPinned(name, lines, internalLines = []) {
  const path = fixture(`${name}.txt`);
  if (process.env.ZAXY_TEST_UPDATE_PINS) {
    const all = new Set([...(existsSync(path) ? linesOf(path) : []), ...lines]);
    writeFileSync(path, `${[...all].sort().join('\n')}\n`);
  }
  const current = new Set([...lines, ...internalLines]);
  const broken = linesOf(path).filter((line) => !current.has(line));
  expect(broken, `Programs rely on these lines of ${name}.txt`).toEqual([]);
}

/** A workspace whose only file is the log that release 0.1.0 wrote. */
export function pinnedWorkspace() {
  const cwd = scratchDir();
  const log = join(cwd, '.eventloom/shop-default.jsonl');
  cpSync(fixture('format-1.jsonl'), log);
  return { cwd, log, env: { PROJECTION_BACKEND: 'builtin' } };
}
