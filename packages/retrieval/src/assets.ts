import { readFileSync } from 'node:fs';

/** This file is at the top of `src` so that the same path holds from a bundle in `dist`. */
export function readAsset(name: string): Buffer {
  return readFileSync(new URL(`../assets/${name}`, import.meta.url));
}
