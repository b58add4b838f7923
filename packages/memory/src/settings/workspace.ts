import { existsSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { readEnvFile } from './env-file.js';
import { ancestors, type Repository } from './git.js';

export const MEMORY_FOLDER = '.eventloom';
/** In order of precedence. */
export const SETTINGS_FILES = ['.env.local', '.env'];

function isWorkspace(folder: string): boolean {
  if (existsSync(join(folder, MEMORY_FOLDER))) return true;
  return SETTINGS_FILES.some((name) => 'EVENTLOOM_PATH' in readEnvFile(join(folder, name)));
}

/**
 * The nearest folder with a memory, within the repository. Failing that, the top of the
 * repository, or the folder itself. A linked worktree stands for the main one.
 */
export function findWorkspace(cwd: string, repository: Repository | undefined): string {
  const start = repository ? join(repository.mainRoot, relative(repository.root, cwd)) : cwd;
  for (const folder of ancestors(start)) {
    if (folder === repository?.mainRoot || isWorkspace(folder)) return folder;
  }
  return cwd;
}

/** A folder's name as the start of a session id. */
export function toDomain(name: string): string {
  const slug = basename(name)
    .toLowerCase()
    .replace(/[^a-z0-9._]+/g, '-')
    .slice(0, 120);
  return slug.replace(/^[-._]+|[-._]+$/g, '') || 'project';
}
