import { appendFileSync, existsSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { handToOwner, makeFolder } from '@zaxy/eventloom';
import { realPath } from '../util/paths.js';
import { findRepository } from './repository.js';
import { isSeenByGit, isTracked } from './tracking.js';

/**
 * A clone can bring the memory folder's `.gitignore`, emptied, and the user's conversations would
 * go out with the next commit. Such a folder is put in the clone's own list. Returns what the user
 * should know of a new log.
 */
export function keepOutOfCommits(log: string): string | undefined {
  const folder = dirname(log);
  const [ignoreFile, repository] = [join(folder, '.gitignore'), findRepository(folder)];
  if (!repository || !existsSync(ignoreFile) || !isSeenByGit(log)) return undefined;
  const way = relative(repository.mainRoot, realPath(folder)).split(/[\\/]/).join('/');
  const list = join(repository.commonDir, 'info', 'exclude');
  if (way && isTracked(ignoreFile) && !isTracked(log)) {
    makeFolder(dirname(list));
    appendFileSync(list, `\n/${way.replace(/[*?[]/g, '\\$&').replace(/[\r\n]/g, '?')}/\n`);
    handToOwner(list);
    if (!isSeenByGit(log))
      return `The repository's ${ignoreFile} would let git commit your memory, so the folder was added to ${list}.`;
  }
  return `Git does not ignore ${log}, so a commit may publish your memory. See \`zaxy doctor\`.`;
}
