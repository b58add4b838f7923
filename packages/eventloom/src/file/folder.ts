import { closeSync, existsSync, fsyncSync, openSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { makePrivateFolder, writePrivateFile } from './owner.js';

/** Makes a new file's name durable. Windows cannot open a folder, and needs no such step. */
export function syncFolder(path: string): void {
  if (process.platform === 'win32') return;
  const fd = openSync(path, 'r');
  try {
    fsyncSync(fd);
  } finally {
    closeSync(fd);
  }
}

/** Creates the memory folder, private to its owner and ignored by git. */
export function ensureLogFolder(path: string): void {
  const ignoreFile = join(path, '.gitignore');
  if (existsSync(ignoreFile)) return;
  const created = makePrivateFolder(path);
  // A folder that Zaxy was merely pointed at may hold files that git should go on seeing.
  if (created || path.endsWith('.eventloom')) {
    try {
      writePrivateFile(ignoreFile, '*\n');
    } catch (error) {
      // An empty one, left by a full disk, would pass for the user's choice to commit the logs.
      rmSync(ignoreFile, { force: true });
      throw error;
    }
  }
  if (created) syncFolder(dirname(path));
}
