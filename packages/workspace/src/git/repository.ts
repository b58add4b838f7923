import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { ancestors } from '../util/paths.js';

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

/** Undefined before the first commit, and where git keeps its refs in a reftable. */
export function currentCommit(repository: Repository): string | undefined {
  const { gitDir, commonDir } = repository;
  const branch = currentBranch(repository);
  const ref = `refs/heads/${branch ?? ''}`;
  const packedRefs = join(commonDir, 'packed-refs');
  const packed = (): string | undefined => {
    const text = existsSync(packedRefs) ? readFileSync(packedRefs, 'utf8') : '';
    const end = text.indexOf(` ${ref}\n`);
    return end < 0 ? undefined : text.slice(text.lastIndexOf('\n', end) + 1, end);
  };
  const found = branch
    ? (readLine(join(commonDir, ref)) ?? packed())
    : readLine(join(gitDir, 'HEAD'));
  return /^[\da-f]{40,64}$/.exec(found ?? '')?.[0];
}

/** The tops of the main working tree and of every linked one. */
export function worktreeRoots({ mainRoot, commonDir }: Repository): string[] {
  const folder = join(commonDir, 'worktrees');
  const linked = (existsSync(folder) ? readdirSync(folder) : []).flatMap((name) => {
    const marker = readLine(join(folder, name, 'gitdir'));
    return marker ? dirname(resolve(folder, name, marker)) : [];
  });
  return [mainRoot, ...linked];
}

/** The same folder in the main working tree. */
export function inMainTree(folder: string, repository: Repository | undefined): string {
  return repository ? join(repository.mainRoot, relative(repository.root, folder)) : folder;
}
