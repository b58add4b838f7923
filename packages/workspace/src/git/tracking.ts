import type { SpawnSyncReturns } from 'node:child_process';
import { basename, dirname, join, relative } from 'node:path';
import { ancestors, realPath } from '../util/paths.js';
import { isPersonalRoot } from '../util/zaxy-home.js';
import { readGitFile } from './git-files.js';
import { findRepository } from './repository.js';

/** Git sets these for its own hooks, where they would make it take any folder for the tree's top. */
const PLACED_BY_HOOK = { GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined };

export type GitResult = Pick<
  SpawnSyncReturns<Buffer>,
  'status' | 'signal' | 'stdout' | 'stderr' | 'error'
>;

export const runGit = (cwd: string, ...args: string[]): GitResult => runGitWithin(5000, cwd, args);

export function runGitWithin(
  timeout: number,
  cwd: string,
  args: readonly string[],
  input?: string,
): GitResult {
  // Loading this module would cost every hook some milliseconds.
  return process
    .getBuiltinModule('node:child_process')
    .spawnSync('git', ['-C', cwd, '-c', 'core.fsmonitor=false', ...args], {
      // Windows would otherwise look for a git.exe in the project first.
      cwd: dirname(process.execPath),
      env: { ...process.env, ...PLACED_BY_HOOK },
      timeout,
      input,
      maxBuffer: Infinity,
      // The watcher has no console, so each call would open a window.
      windowsHide: true,
    });
}

/** Whether the file came with the repository. When git cannot say, it is assumed to have. */
export function isTracked(path: string): boolean {
  let [folder, way] = [dirname(path), basename(path)];
  let repository = findRepository(folder);
  // A bare repository tracks nothing, but may itself be among the files of a clone.
  while (repository && repository.root === repository.gitDir) {
    const above = dirname(repository.root);
    if (above === repository.root) return false;
    [folder, way] = [above, relative(above, join(realPath(folder), way))];
    repository = findRepository(above);
  }
  if ([...ancestors(folder)].some(isPersonalRoot)) return false;
  // A worktree that is cut off from its repository, as in a container, still has a clone's files.
  if (!repository) return [...ancestors(folder)].some((each) => readGitFile(join(each, '.git')));
  const git = runGit(folder, 'ls-files', '--', `:(icase,literal)${way}`);
  return git.status !== 0 || git.stdout.length > 0;
}

/** Whether `git add -A` would take the file: git tracks it, or does not ignore it. */
export function isSeenByGit(path: string): boolean {
  return runGit(dirname(path), 'check-ignore', '--quiet', '--', `./${basename(path)}`).status === 1;
}
