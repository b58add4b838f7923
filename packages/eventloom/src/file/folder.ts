import { closeSync, existsSync, fsyncSync, mkdirSync, openSync } from 'node:fs';
import { rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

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
  const created = mkdirSync(path, { recursive: true, mode: 0o700 });
  // A folder that Zaxy was merely pointed at may hold files that git should go on seeing.
  if (created !== undefined || path.endsWith('.eventloom')) {
    try {
      writeFileSync(ignoreFile, '*\n', { mode: 0o600 });
    } catch (error) {
      // An empty one, left by a full disk, would pass for the user's choice to commit the logs.
      rmSync(ignoreFile, { force: true });
      throw error;
    }
  }
  if (created !== undefined) syncFolder(dirname(path));
}
