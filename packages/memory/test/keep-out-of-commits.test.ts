import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchDir } from '@zaxy/tools/testing';
import { expect, it } from 'vitest';
import { openWorkspace } from './workspace.js';

/** Writes to a clone whose memory folder does not ignore itself. */
async function writeToClone(topIgnoreFile) {
  const [cwd, notices] = [scratchDir(), []];
  const git = (...args) => execFileSync('git', args, { cwd, encoding: 'utf8' });
  mkdirSync(join(cwd, '.eventloom'));
  writeFileSync(join(cwd, '.eventloom/.gitignore'), '');
  writeFileSync(join(cwd, '.gitignore'), topIgnoreFile);
  git('init', '-q');
  git('add', '.');
  const { decide, session } = await openWorkspace({ cwd, onNotice: (text) => notices.push(text) });
  for (const decision of ['one', 'two']) await decide(decision);
  return {
    notices,
    untracked: git('ls-files', '--others', '--exclude-standard'),
    check: (await session.doctor()).checks.find(({ name }) => name === 'git-ignore').status,
  };
}

it("keeps the memory out of git when a clone's .gitignore would not", async () => {
  expect(await writeToClone('')).toEqual({
    notices: [expect.stringContaining('the folder was added to')],
    untracked: '',
    check: 'ok',
  });
});

it('warns when the repository overrules that too', async () => {
  expect(await writeToClone('!.eventloom/')).toMatchObject({
    notices: [expect.stringContaining('a commit may publish your memory')],
    check: 'warning',
  });
});
