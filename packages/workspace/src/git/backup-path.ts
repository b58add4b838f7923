import { existsSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { ancestors, realPath, wayWithin } from '../util/paths.js';
import { gitFoldersOf } from './git-files.js';
import { repositoryAround, type Repository } from './repository.js';

/** As `gitBackupPathOf`, for a path with no links in it and the repository around it. */
export function backupPathIn(repository: Repository | undefined, path: string): string | undefined {
  if (!repository || wayWithin(repository.commonDir, path) !== undefined) return undefined;
  const way = wayWithin(repository.mainRoot, path);
  return way === undefined ? undefined : join(repository.commonDir, 'zaxy', way);
}

/**
 * Where Zaxy keeps, for a path of the main working tree, what must outlive `git clean`. It goes
 * by the relative path, so it survives a rename of the project too.
 */
export function gitBackupPathOf(path: string): string | undefined {
  // The memory folder may be a link itself.
  const real = join(realPath(dirname(path)), basename(path));
  return backupPathIn(repositoryAround(real), real);
}

/** Version 0.1 went by the nearest `.git`, even an empty one, or one around a bare repository. */
export function formerBackupPathOf(path: string): string | undefined {
  const top = [...ancestors(path)].find((folder) => existsSync(join(folder, '.git')));
  return (
    top && join(gitFoldersOf(top)?.commonDir ?? join(top, '.git'), 'zaxy', relative(top, path))
  );
}
