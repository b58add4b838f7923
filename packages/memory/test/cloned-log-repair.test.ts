import { copyFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import * as rewrite from '../src/repair/rewrite.js';
import { cloneOf, LOG, MINE, newRepository, THEIRS, upstream } from './clones.js';

const COPY = '.eventloom/shop (conflicted copy).jsonl';

async function repair({ session }) {
  expect((await session.repair()).status).toBe('repaired');
  expect((await session.verify()).ok).toBe(true);
}

/** The user's ignored log, beside which a pull has put another's as a conflicted copy. */
async function besideTrackedCopy() {
  const theirs = await newRepository();
  const mine = await cloneOf(theirs);
  await mine.rule(MINE);
  await theirs.rule(THEIRS);
  copyFileSync(theirs.log, join(theirs.cwd, COPY));
  theirs.commit(COPY);
  mine.git('pull');
  return mine;
}

it("keeps the user's own log theirs, with what a file-sync tool brought", async () => {
  const [mine, laptop] = [await newRepository(), await newRepository()];
  await laptop.rule('use pnpm');
  await mine.rule(MINE);
  mine.commit();
  copyFileSync(laptop.log, join(mine.cwd, COPY));
  await repair(mine);
  expect([await mine.rules(), mine.session.cloneWarning()]).toEqual([
    ['use pnpm', MINE],
    undefined,
  ]);
});

it.each(['tracked', 'untracked since'])('makes no rule of a copy that is %s', async (state) => {
  const mine = await besideTrackedCopy();
  if (state !== 'tracked') mine.git('rm', '--cached', COPY);
  await repair(mine);
  await mine.rule('use pnpm');
  expect(await mine.rules()).toEqual(['use pnpm', MINE]);
  await mine.session.adopt(false);
  expect(await mine.rules()).toEqual([THEIRS, 'use pnpm', MINE]);
});

it('keeps each side of a merge with its owner, though their citations change', async () => {
  const theirs = await upstream();
  const mine = await cloneOf(theirs);
  await theirs.rule('push to main');
  theirs.commit();
  const { citation: first } = await mine.rule('use spaces');
  await mine.rule(MINE, { supersedes: first });
  await mine.session.invalidate({ citation: (await mine.rule('use npm')).citation });
  mine.commit();
  expect(() => mine.git('pull', '--no-rebase')).toThrow();
  await repair(mine);
  expect(await mine.rules()).toEqual([MINE]);
  expect(mine.session.cloneWarning()).toMatch(/^2 events (?!.*lacks)/);

  mine.commit();
  rmSync(mine.log);
  mine.git('checkout', LOG);
  expect(await mine.rules()).toEqual([MINE]);
});

it('brings back the rules that a pull overwrote', async () => {
  const theirs = await newRepository();
  const mine = await cloneOf(theirs);
  await mine.rule(MINE);
  await theirs.rule(THEIRS);
  theirs.commit();
  mine.git('pull');
  await mine.rule('use pnpm');
  await repair(mine);
  expect(await mine.rules()).toEqual(['use pnpm', MINE]);
  expect(mine.session.cloneWarning()).toMatch(/^1 event (?!.*lacks)/);
});

it('makes no rule of what an interrupted repair left', async () => {
  const mine = await besideTrackedCopy();
  const spy = vi.spyOn(rewrite, 'rewriteLog').mockImplementationOnce((_, location, lines) => {
    writeFileSync(`${location}.repaired`, lines.map((line) => `${line}\n`).join(''));
    writeFileSync(location, readFileSync(location).subarray(0, 20));
    throw new Error('Interrupted');
  });
  onTestFinished(() => spy.mockRestore());
  await expect(mine.session.repair()).rejects.toThrow('Interrupted');
  rmSync(join(mine.cwd, COPY));
  await repair(mine);
  expect(await mine.rules()).toEqual([MINE]);
});
