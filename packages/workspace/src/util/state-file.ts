import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { makePrivateFolder, renameOver, systemCodeOf, writePrivateFile } from '@zaxy/eventloom';

/** A small JSON file of Zaxy's own. One that is missing, barred or damaged is the same as none. */
export function readState<T extends object>(path: string): Partial<T> | undefined {
  try {
    const value: unknown = JSON.parse(readFileSync(path, 'utf8'));
    return typeof value === 'object' && value !== null ? value : undefined;
  } catch (error) {
    if (error instanceof SyntaxError || systemCodeOf(error)) return undefined;
    throw error;
  }
}

/** No reader sees half of it. */
export function writeState(path: string, value: object): void {
  const draft = `${path}.${process.pid}.tmp`;
  makePrivateFolder(dirname(path));
  writePrivateFile(draft, JSON.stringify(value));
  renameOver(draft, path);
}
