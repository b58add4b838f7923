import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { findRepository } from './repository.js';
import { runGitWithin } from './tracking.js';

/** Git looks at every file of the folder. */
const TIMEOUT_MS = 120_000;
/** Names that no rule is written for. A list of what to keep, as `!*.md`, tells them apart. */
const ANY_FILES = ['./zaxy-any-file', './zaxy-any-file.md'];

/** Whether git ignores a folder, or whatever is put in it, as `notes/*` does. Never a repository's top. */
export function isIgnoredFolder(folder: string): boolean {
  const real = realpathSync(folder);
  if ((findRepository(real)?.root ?? real) === real) return false;
  const { stdout } = runGitWithin(TIMEOUT_MS, real, ['check-ignore', '--no-index', ...ANY_FILES]);
  return String(stdout).trim().split('\n').length === ANY_FILES.length;
}

/**
 * The files and folders that git ignores under a folder, by the rules of that folder's repository.
 * Those inside another repository are not listed. Undefined when git cannot say.
 */
export function ignoredUnder(folder: string): Set<string> | undefined {
  if (!findRepository(realpathSync(folder))) return new Set();
  const listing = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'];
  const { status, stdout } = runGitWithin(TIMEOUT_MS, folder, listing);
  if (status !== 0) return undefined;
  const names = String(stdout).split('\0').slice(0, -1);
  // On macOS git composes accents that the file system keeps apart.
  return new Set(names.map((name) => join(folder, name.replace(/\/$/, '')).normalize()));
}
