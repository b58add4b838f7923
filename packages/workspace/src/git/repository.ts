import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { ancestors, MEMORY_FOLDER, realPath, wayWithin } from '../util/paths.js';
import { isPersonalRoot } from '../util/zaxy-home.js';
import { configValues, gitFoldersOf, isGitDirectory, readGitFile } from './git-files.js';
import type { GitFolders } from './git-files.js';

/** Its paths have no links in them. */
export interface Repository {
  /** The top of the working tree that holds the starting folder. In a bare repository, that. */
  root: string;
  /** Where all its working trees meet: the top of the main one, or else the bare repository. */
  mainRoot: string;
  gitDir: string;
  commonDir: string;
}

function coreSetting(commonDir: string, key: string): string | undefined {
  return ['config', 'config.worktree']
    .flatMap((name) => configValues(join(commonDir, name), 'core', key))
    .at(-1);
}

/** Git does not record the main tree of `--separate-git-dir`, so `init` does. */
export function mainTreeNotePath(commonDir: string): string {
  return join(commonDir, 'zaxy', 'main-tree');
}

/** The folder whose `.git` leads to this git directory. */
function ownerOf(commonDir: string): string | undefined {
  const stated = [readGitFile(mainTreeNotePath(commonDir)), coreSetting(commonDir, 'worktree')];
  return [...stated, '..']
    .flatMap((way) => (way ? realPath(resolve(commonDir, way)) : []))
    .find((folder) => gitFoldersOf(folder)?.gitDir === commonDir);
}

function mainRootOf(root: string, { gitDir, commonDir }: GitFolders): string {
  const isMain = gitDir === commonDir && root !== gitDir;
  const hasMemory = (folder: string): boolean => existsSync(join(folder, MEMORY_FOLDER));
  if (basename(commonDir) === '.git') {
    if (isMain) return root;
    const around = dirname(commonDir);
    const isNoted = !hasMemory(around) && existsSync(mainTreeNotePath(commonDir));
    return (isNoted ? ownerOf(commonDir) : undefined) ?? around;
  }
  if (isMain && (hasMemory(root) || hasMemory(join(commonDir, 'zaxy')))) return root;
  // Version 0.1 kept the memory of all such repositories' linked worktrees there.
  if (hasMemory(commonDir)) return commonDir;
  return isMain ? root : (ownerOf(commonDir) ?? commonDir);
}

/** For a path that has no links in it. */
export function repositoryAround(path: string): Repository | undefined {
  for (const root of ancestors(path)) {
    // A home folder may be a repository of settings, to which personal memory does not belong.
    if (isPersonalRoot(root)) break;
    const isBare = (): boolean => basename(root) !== '.git' && isGitDirectory(root);
    const found = gitFoldersOf(root) ?? (isBare() ? { gitDir: root, commonDir: root } : undefined);
    if (found) return { root, mainRoot: mainRootOf(root, found), ...found };
    // Git passes over a `.git` folder that is no repository, but stops at a file that leads to none.
    if (readGitFile(join(root, '.git')) !== undefined) break;
  }
  return undefined;
}

/** The repository that git finds from a folder. */
export function findRepository(start: string): Repository | undefined {
  return repositoryAround(realPath(start));
}

/** The repository of which this one is a submodule. */
export function superprojectOf({ mainRoot }: Repository): Repository | undefined {
  const outer = repositoryAround(dirname(mainRoot));
  if (!outer || outer.root === mainRoot) return undefined;
  const paths = configValues(join(outer.root, '.gitmodules'), 'submodule', 'path');
  return paths.some((path) => resolve(outer.root, path) === mainRoot) ? outer : undefined;
}

/** Whether the project's files are checked out in `mainRoot`. */
export function hasMainTree({ mainRoot, commonDir }: Repository): boolean {
  return mainRoot !== commonDir && coreSetting(commonDir, 'bare') !== 'true';
}

/** Undefined when the head is detached. */
export function currentBranch({ gitDir }: Repository): string | undefined {
  return /^ref: refs\/heads\/(.+)$/.exec(readGitFile(join(gitDir, 'HEAD')) ?? '')?.[1];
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
    ? (readGitFile(join(commonDir, ref)) ?? packed())
    : readGitFile(join(gitDir, 'HEAD'));
  return /^[\da-f]{40,64}$/.exec(found ?? '')?.[0];
}

/** The tops of the main working tree and of every linked one. */
function worktreeRoots({ mainRoot, commonDir }: Repository): string[] {
  const folder = join(commonDir, 'worktrees');
  const linked = (existsSync(folder) ? readdirSync(folder) : []).flatMap((name) => {
    const marker = readGitFile(join(folder, name, 'gitdir'));
    return marker ? dirname(resolve(folder, name, marker)) : [];
  });
  return [mainRoot, ...linked];
}

/** Git delivers no file named `.git`, so a tree that leads back to the repository was added here. */
export function hasLinkedTree(repository: Repository): boolean {
  const [, ...linked] = worktreeRoots(repository);
  return linked.some((root) => gitFoldersOf(root)?.commonDir === repository.commonDir);
}

/** A workspace's folder, then the same in each other working tree. */
export function workspaceTrees(workspace: string): string[] {
  const repository = findRepository(workspace);
  const way = repository && wayWithin(repository.mainRoot, realPath(workspace));
  const trees = repository && way !== undefined ? worktreeRoots(repository) : [];
  return [...new Set([workspace, ...trees.map((tree) => join(tree, way ?? ''))])];
}

/** The same folder in the main working tree. */
export function inMainTree(folder: string, repository: Repository | undefined): string {
  if (!repository || repository.root === repository.mainRoot) return folder;
  return join(repository.mainRoot, wayWithin(repository.root, realPath(folder)) ?? '');
}

/** A workspace's folder in the working tree that holds `folder`, be it in a submodule of that. */
export function inTreeOf(folder: string, workspace: string): string {
  const real = realPath(workspace);
  for (let each = findRepository(folder); each; each = superprojectOf(each)) {
    if (wayWithin(each.root, real) !== undefined) break;
    const way = wayWithin(each.mainRoot, real);
    if (way !== undefined) return join(each.root, way);
  }
  return workspace;
}
