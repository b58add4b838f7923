import { closeSync, fstatSync, ftruncateSync, openSync, rmSync, writeSync } from 'node:fs';
import { filesIn } from './workspace.js';

const WAYS = {
  cut: (fd, at) => ftruncateSync(fd, at),
  overwritten: (fd, at) => writeSync(fd, 'not what was written', at),
  deleted: (_fd, _at, path) => rmSync(path, { force: true }),
};

/** Cuts, overwrites or deletes one file under the folder. Returns which, if there was a file. */
export function damageFileIn(folder, random) {
  // Locks hold no data, and deleting one that is held is no fault of a disk.
  const path = random.pick(filesIn(folder).filter((file) => !/(?:lock|queue)(?:$|\/)/.test(file)));
  if (!path) return undefined;
  const way = random.pick(Object.keys(WAYS));
  let fd;
  try {
    fd = openSync(path, 'r+');
  } catch (error) {
    // A worker has removed it meanwhile.
    if (error.code === 'ENOENT') return undefined;
    throw error;
  }
  WAYS[way](fd, random.below(fstatSync(fd).size), path);
  closeSync(fd);
  return way;
}
