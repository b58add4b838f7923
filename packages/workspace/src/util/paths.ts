import { existsSync, lstatSync, realpathSync } from 'node:fs';
import { dirname, isAbsolute, relative, resolve } from 'node:path';

/** A folder and each one above it, nearest first. */
export function* ancestors(start: string): Generator<string> {
  for (let folder = resolve(start); ; folder = dirname(folder)) {
    yield folder;
    if (dirname(folder) === folder) return;
  }
}

/** Follows links, as far as the path exists. */
export function isInside(root: string, path: string): boolean {
  const existing = [...ancestors(path)].find((each) => lstatSync(each, { throwIfNoEntry: false }));
  if (!existing || !existsSync(existing)) return false;
  const way = relative(realpathSync(root), realpathSync(existing));
  return way.split(/[\\/]/)[0] !== '..' && !isAbsolute(way);
}
