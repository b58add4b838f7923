import { existsSync, statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { invalidRequest } from '@zaxy/eventloom';
import { gitBackupPathOf } from '../git/backup-path.js';
import { findRepository, inMainTree, type Repository } from '../git/repository.js';
import { ancestors } from '../util/paths.js';
import { readEnvFile } from './env-file.js';

export const MEMORY_FOLDER = '.eventloom';
export const LOCAL_SETTINGS = '.env.local';
/** In order of precedence. */
export const SETTINGS_FILES = [LOCAL_SETTINGS, '.env'];

function isWorkspace(folder: string, repository: Repository | undefined): boolean {
  const memory = join(folder, MEMORY_FOLDER);
  if (existsSync(memory) || (repository && existsSync(gitBackupPathOf(memory, repository) ?? '')))
    return true;
  return SETTINGS_FILES.some((name) => 'EVENTLOOM_PATH' in readEnvFile(join(folder, name)));
}

/**
 * The nearest folder with a memory, within the repository. Failing that, the top of the
 * repository, or the folder itself. A linked worktree stands for the main one.
 */
export function findWorkspace(cwd: string, repository: Repository | undefined): string {
  for (const folder of ancestors(inMainTree(cwd, repository))) {
    if (folder === repository?.mainRoot || isWorkspace(folder, repository)) return folder;
  }
  return cwd;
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
