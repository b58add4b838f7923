import { existsSync, realpathSync, rmSync } from 'node:fs';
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

it('offers commits and memory files at init, and takes each when told', async () => {
  const { root, home, run, json } = newProject();
  const slug = realpathSync(root).replace(/[^A-Za-z\d]/g, '-');
  put(join(home, '.claude/projects', slug, 'memory/MEMORY.md'), 'The egret port is 81.');
  expect((await run(['init', '--dry-run'])).code).toBe(0);
  expect(existsSync(join(root, '.eventloom'))).toBe(false);
  expect((await run(['init'])).stdout).toContain(
    '  Import 1 Claude Code memory file: zaxy init --import\n  Import 1 commit: zaxy import --git\n',
  );
  expect(await json(['init', '--import'])).toMatchObject({
    agent_notes: { found: 1, imported: 1 },
    commits: { found: 1, imported: null },
  });
  expect((await run(['import', '--git'])).stdout).toMatch(/^Imported 1 commit into [\w-]+\.\n$/);
  expect((await run(['init'])).stdout).not.toContain('Import');
  expect(await run(['import', '--git', 'HEAD..HEAD'])).toMatchObject({ code: 0, stderr: '' });
  for (const args of [[], ['--git=--all'], ['--git', 'nope']])
    expect((await run(['import', ...args])).code).not.toBe(0);
});
