import { join } from 'node:path';
import { ancestors, MEMORY_FOLDER, realPath } from '../util/paths.js';
import { backupPathIn } from './backup-path.js';
import { readGitFile } from './git-files.js';
import { findClaim } from './reach.js';
import { findRepository } from './repository.js';

// The launcher is bundled from this file, so it imports next to nothing.

/** What a user's hooks know of a project that `init` connected. */
export interface Registration {
  /** For people. The project may have moved since. */
  root: string;
  /** The folder of the project's `@zaxy/cli`: relative to the project when inside it. */
  cli: string;
  /** @internal Under Yarn's Plug'n'Play: its map, and the manifest that depends on Zaxy. */
  pnp?: { map: string; manifest: string };
}

/** Where a workspace's own state is: out of the reach of `git clean`, and of a clone. */
export function stateFolderOf(root: string, repository = findRepository(root)): string {
  return backupPathIn(repository, realPath(root)) ?? join(root, MEMORY_FOLDER, 'runtime');
}

export function projectIdPath(root: string, repository = findRepository(root)): string {
  return join(stateFolderOf(root, repository), 'project-id');
}

/** Random, so that no downloaded folder can claim to be a connected project. */
export function readProjectId(root: string, repository = findRepository(root)): string | undefined {
  const text =
    readGitFile(projectIdPath(root, repository)) ??
    // Version 0.1 took any `.git` folder for a repository.
    (repository ? undefined : readGitFile(join(root, '.git', 'zaxy', 'project-id')));
  return /^[\da-f-]{36}$/.exec(text ?? '')?.[0];
}

/** `folder` is the launcher's. */
export function registrationPath(folder: string, id: string): string {
  return join(folder, 'projects', `${id}.json`);
}

/** The nearest project with an id, from any subfolder, worktree, submodule or link. */
export function findProject(cwd: string): { root: string; id: string } | undefined {
  let id: string | undefined;
  const found = findClaim(cwd, (place) => !!(id = readProjectId(place.folder, place.repository)));
  return found && id ? { root: found.folder, id } : undefined;
}

/** Whether `cwd` is in a project or in its worktree, by way of no submodule and no link into it. */
export function isPlainlyIn(cwd: string, root: string): boolean {
  const repository = findRepository(cwd);
  if (repository?.commonDir !== findRepository(root)?.commonDir) return false;
  const top = repository?.root ?? root;
  return [...ancestors(cwd)].some((folder) => realPath(folder) === top);
}
