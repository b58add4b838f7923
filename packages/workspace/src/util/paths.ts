import { existsSync, lstatSync, realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve } from 'node:path';

export const MEMORY_FOLDER = '.eventloom';

/** A folder and each one above it, nearest first. */
export function* ancestors(start: string): Generator<string> {
  for (let folder = resolve(start); ; folder = dirname(folder)) {
    yield folder;
    if (dirname(folder) === folder) return;
  }
}

/** Without links, as far as the path exists. */
export function realPath(path: string): string {
  const full = resolve(path);
  if (existsSync(full)) return realpathSync.native(full);
  return dirname(full) === full ? full : join(realPath(dirname(full)), basename(full));
}

/** The way from a folder to a path in it, by their names alone. */
export function wayWithin(folder: string, path: string): string | undefined {
  const way = relative(folder, path);
  return way.split(/[\\/]/)[0] === '..' || isAbsolute(way) ? undefined : way;
}

/** Follows links, as far as the path exists. */
export function isInside(root: string, path: string): boolean {
  const existing = [...ancestors(path)].find((each) => lstatSync(each, { throwIfNoEntry: false }));
  if (!existing || !existsSync(existing)) return false;
  return wayWithin(realpathSync(root), realpathSync(existing)) !== undefined;
}
