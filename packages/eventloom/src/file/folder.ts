import { closeSync, existsSync, fsyncSync, mkdirSync, openSync, writeFileSync } from 'node:fs';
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
    writeFileSync(ignoreFile, '*\n', { mode: 0o600 });
  }
  if (created !== undefined) syncFolder(dirname(path));
}
