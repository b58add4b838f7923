import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sharedPath } from '@zaxy/tools/testing';
import { expect, it } from 'vitest';
import { openWorkspace } from '../../test/workspace.js';

it('passes over files of other kinds in a folder, and reports one that was named', async () => {
  const { cwd, session } = await openWorkspace({ settings: { ZAXY_IGNORED_PATHS: 'a, hr*.md' } });
  writeFileSync(join(cwd, 'package.json'), '{"name": "shop"}');
  writeFileSync(join(cwd, 'hr notes.md'), 'Salaries');
  writeFileSync(join(cwd, 'notes.md'), 'Teapots');
  const { imported, files } = await session.import(['.']);
  expect([imported, ...files.map((file) => file.problem_count)]).toEqual([1, 0, 0, 0]);
  expect((await session.import(['package.json'])).files[0].problem_count).toBe(1);
});

const samples = sharedPath('samples', 'transcripts');

it.skipIf(!samples)('follows the sample transcripts to what importing them gives', async () => {
  const [importing, following] = [await openWorkspace(), await openWorkspace()];
  const { imported, files } = await importing.session.import([
    join(samples, 'claude'),
    join(samples, 'codex'),
  ]);
  const transcripts = files.map(({ path }) => ({ path, workspaceRoot: following.cwd }));
  const followed = await following.session.followTranscripts(transcripts);
  expect(imported).toBeGreaterThan(100);
  expect(followed.map((file) => file.imported)).toEqual(files.map((file) => file.imported));
  expect((await following.session.import(files.map(({ path }) => path))).imported).toBe(0);
});
