import { basename, dirname } from 'node:path';
import { findRepository } from './repository.js';

function runGit(cwd: string, ...args: string[]): { status: number | null; stdout: Buffer } {
  // Loading this module would cost every hook some milliseconds.
  return process
    .getBuiltinModule('node:child_process')
    .spawnSync('git', ['-C', cwd, '-c', 'core.fsmonitor=false', ...args], {
      // Windows would otherwise look for a git.exe in the project first.
      cwd: dirname(process.execPath),
      timeout: 5000,
      // The watcher has no console, so each call would open a window.
      windowsHide: true,
    });
}

/** Whether the file came with the repository. When git cannot say, it is assumed to have. */
export function isTracked(path: string): boolean {
  if (!findRepository(dirname(path))) return false;
  const git = runGit(dirname(path), 'ls-files', '--', `:(icase,literal)${basename(path)}`);
  return git.status !== 0 || git.stdout.length > 0;
}

/** Whether `git add -A` would take the file: git tracks it, or does not ignore it. */
export function isSeenByGit(path: string): boolean {
  return runGit(dirname(path), 'check-ignore', '--quiet', '--', `./${basename(path)}`).status === 1;
}
