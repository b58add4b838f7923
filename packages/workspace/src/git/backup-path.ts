import { existsSync } from 'node:fs';
import { isAbsolute, join, relative } from 'node:path';
import { findRepository } from './repository.js';

/**
 * Where Zaxy keeps, for a path of the main working tree, what must outlive `git clean`. It goes
 * by the relative path, so it survives a rename of the project too.
 */
export function gitBackupPathOf(
  path: string,
  repository = findRepository(path),
): string | undefined {
  if (!repository || repository.mainRoot === repository.commonDir) return undefined;
  const way = relative(repository.mainRoot, path);
  const [first] = way.split(/[\\/]/);
  if (first === '..' || first === '.git' || isAbsolute(way)) return undefined;
  return existsSync(repository.commonDir) ? join(repository.commonDir, 'zaxy', way) : undefined;
}
