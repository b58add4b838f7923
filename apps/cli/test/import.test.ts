import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { runCli } from '@zaxy/tools/cli';
import { expect, it } from 'vitest';
import { newProject, put } from './agent.js';

it('says what an import retired, passed over and could not read, and then fails', async () => {
  const { root, env } = newProject();
  for (const name of ['a.md', 'b.md', '.trash/c.md']) put(join(root, 'docs', name), 'A note.');
  expect((await runCli(['import', 'docs'], { cwd: root, env })).code).toBe(0);
  rmSync(join(root, 'docs/a.md'));
  put(join(root, 'docs/d.md'), 'Another.');

  const { code, stdout, stderr } = await runCli(['import', 'missing', 'docs'], { cwd: root, env });
  expect(stdout.replaceAll('\\', '/').trim().split('\n')).toEqual([
    expect.stringMatching(/^Imported 1 event from 2 files/),
    'Retired 1 document, deleted or renamed: docs/a.md',
    'Passed over 1 hidden folder: docs/.trash',
  ]);
  expect([code, stderr]).toEqual([1, expect.stringContaining('missing: ENOENT')]);
});
