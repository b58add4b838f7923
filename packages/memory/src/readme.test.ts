import { execFileSync } from 'node:child_process';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { codeBlocks } from '@zaxy/tools/examples';
import { repositoryRoot, scratchDir } from '@zaxy/tools/testing';
import { expect, it } from 'vitest';

it("runs the README's example on the built package", () => {
  const cwd = scratchDir();
  mkdirSync(join(cwd, 'node_modules/@zaxy'), { recursive: true });
  const installed = join(cwd, 'node_modules/@zaxy/memory');
  symlinkSync(join(repositoryRoot, 'packages/memory'), installed, 'junction');
  writeFileSync(join(cwd, 'example.mjs'), codeBlocks('../packages/memory/README.md', 'js')[0]);
  const env = { ...process.env, PROJECTION_BACKEND: 'builtin' };
  const printed = execFileSync(process.execPath, ['example.mjs'], { cwd, env, encoding: 'utf8' });

  const [now, then] = printed.split('answer_from_memory');
  expect(now).toMatch(/^(?![^]*Redis)[^]*2025-03-02.*Use SQLite.*\[e2#\w+\]/);
  expect(then).toMatch(/^(?![^]*SQLite)[^]*Use Redis/);
});
