import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { ancestors } from '../util/paths.js';
import { gitBackupPathOf } from './backup-path.js';
import { findRepository, inMainTree } from './repository.js';

// The launcher is bundled from this file, so it imports next to nothing.

/** What a user's hooks know of a project that `init` connected. */
export interface Registration {
  /** For people. The project may have moved since. */
  root: string;
  /** The folder of the project's `@zaxy/cli`: relative to the project when inside it. */
  cli: string;
}

/** Where a workspace's own state is: out of the reach of `git clean`, and of a clone. */
export function stateFolderOf(root: string, repository = findRepository(root)): string {
  return gitBackupPathOf(root, repository) ?? join(root, '.eventloom', 'runtime');
}

export function projectIdPath(root: string, repository = findRepository(root)): string {
  return join(stateFolderOf(root, repository), 'project-id');
}

/** Random, so that no downloaded folder can claim to be a connected project. */
export function readProjectId(root: string, repository = findRepository(root)): string | undefined {
  const path = projectIdPath(root, repository);
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return undefined;
  return /^[\da-f-]{36}$/.exec(readFileSync(path, 'utf8').trim())?.[0];
}

/** `folder` is the launcher's. */
export function registrationPath(folder: string, id: string): string {
  return join(folder, 'projects', `${id}.json`);
}

/** The nearest project with an id, from any subfolder or worktree. */
export function findProject(cwd: string): { root: string; id: string } | undefined {
  const repository = findRepository(cwd);
  for (const root of ancestors(inMainTree(cwd, repository))) {
    const id = readProjectId(root, repository);
    if (id) return { root, id };
    if (root === repository?.mainRoot) break;
  }
  return undefined;
}
