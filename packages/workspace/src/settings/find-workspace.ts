import { existsSync, statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { invalidRequest } from '@zaxy/eventloom';
import { backupPathIn } from '../git/backup-path.js';
import { findClaim, ownPlaces, type Place } from '../git/reach.js';
import { findRepository, inMainTree, superprojectOf } from '../git/repository.js';
import { ancestors, MEMORY_FOLDER, realPath } from '../util/paths.js';
import { readEnvFile } from './env-file.js';

export { MEMORY_FOLDER };
export const LOCAL_SETTINGS = '.env.local';
/** In order of precedence. */
export const SETTINGS_FILES = [LOCAL_SETTINGS, '.env'];

/** Where Zaxy has never run in a submodule, a memory there is one of the library's own files. */
function isUnusedSubmodule({ folder, repository }: Place): boolean {
  if (!repository || existsSync(backupPathIn(repository, folder) ?? '')) return false;
  return superprojectOf(repository) !== undefined;
}

function isWorkspace(place: Place): boolean {
  const { folder, repository } = place;
  const memory = join(folder, MEMORY_FOLDER);
  if (existsSync(memory) && !isUnusedSubmodule(place)) return true;
  if (existsSync(backupPathIn(repository, memory) ?? '')) return true;
  return SETTINGS_FILES.some((name) => 'EVENTLOOM_PATH' in readEnvFile(join(folder, name)));
}

/** Through the links by which the caller came, since the paths that it gives will have them too. */
function asReachedFrom(cwd: string, folder: string): string {
  if (realPath(cwd) === cwd) return folder;
  return [...ancestors(cwd)].find((each) => realPath(each) === folder) ?? folder;
}

/**
 * The project that `init` makes of a folder: the nearest with a memory within its own repository,
 * else the top of that. Outside a repository, the folder itself.
 */
export function ownWorkspace(cwd: string): string {
  const places = ownPlaces(cwd);
  return asReachedFrom(cwd, (places.find(isWorkspace) ?? places.at(-1) ?? places[0]).folder);
}

/** The nearest folder whose memory reaches this one. Failing that, its own. */
export function findWorkspace(cwd: string): string {
  const found = findClaim(cwd, isWorkspace);
  return found ? asReachedFrom(cwd, found.folder) : ownWorkspace(cwd);
}

/** Whether work in `cwd` belongs to a workspace, which need not have a memory yet. */
export function belongsTo(cwd: string, root: string): boolean {
  const [{ folder }] = ownPlaces(root);
  return (
    findClaim(cwd, (place) => place.folder === folder || isWorkspace(place))?.folder === folder
  );
}

/** A folder that the user names as the workspace. A linked worktree stands for the main one. */
export function workspaceAt(path: string): string {
  const folder = resolve(path);
  if (statSync(folder, { throwIfNoEntry: false })?.isFile())
    throw invalidRequest(`${folder} is a file.`, "Give the project's folder.");
  return inMainTree(folder, findRepository(folder));
}

/** A folder's name as the start of a session id. */
export function toDomain(name: string): string {
  const slug = basename(name)
    .toLowerCase()
    .replace(/[^a-z0-9._]+/g, '-')
    .slice(0, 120);
  return slug.replace(/^[-._]+|[-._]+$/g, '') || 'project';
}
