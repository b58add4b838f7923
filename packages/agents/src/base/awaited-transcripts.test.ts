import { execFileSync } from 'node:child_process';
import { scratchDir } from '@zaxy/tools/testing';
import { Settings } from '@zaxy/workspace';
import { expect, it } from 'vitest';
import { AwaitedTranscripts } from './awaited-transcripts.js';

it('awaits no transcript that a file tracked by git names', () => {
  const cwd = scratchDir();
  execFileSync('git', ['init', '-q'], { cwd });
  const awaited = new AwaitedTranscripts(new Settings({ cwd }));
  const [foreign, own] = ['foreign.jsonl', 'own.jsonl'].map((path) => ({
    path,
    workspaceRoot: cwd,
  }));
  awaited.tryAdd(foreign);
  execFileSync('git', ['add', '--force', '.eventloom'], { cwd });
  awaited.tryAdd(own);
  expect(awaited.all()).toEqual([own]);
});
