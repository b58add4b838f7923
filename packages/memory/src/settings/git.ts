import { spawnSync } from 'node:child_process';
import { readFileSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';

// Read from git's files, since starting git would cost a hook a fifth of its time.

export interface Repository {
  /** The top of the working tree that holds the starting folder. */
  root: string;
  /** The top of the main working tree. It differs from `root` in a linked worktree. */
  mainRoot: string;
  gitDir: string;
  commonDir: string;
}

function readLine(path: string): string | undefined {
  const stat = statSync(path, { throwIfNoEntry: false });
  return stat?.isFile() && stat.size < 4096 ? readFileSync(path, 'utf8').trim() : undefined;
}

/** A folder and each one above it, nearest first. */
export function* ancestors(start: string): Generator<string> {
  for (let folder = resolve(start); ; folder = dirname(folder)) {
    yield folder;
    if (dirname(folder) === folder) return;
  }
}

export function findRepository(start: string): Repository | undefined {
  for (const root of ancestors(start)) {
    const marker = join(root, '.git');
    if (!statSync(marker, { throwIfNoEntry: false })) continue;
    const gitDir = resolve(root, readLine(marker)?.replace(/^gitdir: */, '') ?? marker);
    const commonDir = resolve(gitDir, readLine(join(gitDir, 'commondir')) ?? '.');
    if (commonDir === gitDir) return { root, mainRoot: root, gitDir, commonDir };
    // The worktrees of a bare repository have no main tree, so they meet in the repository itself.
    const mainRoot = basename(commonDir) === '.git' ? dirname(commonDir) : commonDir;
    return { root, mainRoot, gitDir, commonDir };
  }
  return undefined;
}

/** Undefined when the head is detached. */
export function currentBranch({ gitDir }: Repository): string | undefined {
  return /^ref: refs\/heads\/(.+)$/.exec(readLine(join(gitDir, 'HEAD')) ?? '')?.[1];
}

/** Whether the file came with the repository. When git cannot say, it is assumed to have. */
export function isTracked(path: string): boolean {
  if (!findRepository(dirname(path))) return false;
  const pathspec = `:(icase,literal)${basename(path)}`;
  const git = spawnSync(
    'git',
    ['-C', dirname(path), '-c', 'core.fsmonitor=false', 'ls-files', '--', pathspec],
    {
      // Windows would otherwise look for a git.exe in the project first.
      cwd: dirname(process.execPath),
      timeout: 5000,
    },
  );
  return git.status !== 0 || git.stdout.length > 0;
}
