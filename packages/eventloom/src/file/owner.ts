import { lchownSync, lstatSync, mkdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { ifPossible } from './if-possible.js';

/**
 * Gives what root made to the owner of its folder. Zaxy's files are private, so one visit by `sudo`
 * or a container's root would otherwise lock the owner out.
 */
export function handToOwner(path: string): void {
  if (process.geteuid?.() !== 0) return;
  // Some mounts have one owner for all files, and refuse another.
  ifPossible(() => {
    const { uid, gid } = statSync(dirname(path));
    if (uid !== 0 && lstatSync(path).uid === 0) lchownSync(path, uid, gid);
  });
}

/** Makes a folder and any above it. Says whether it was missing. */
export function makeFolder(path: string, mode?: number): boolean {
  const folder = resolve(path);
  const first = mkdirSync(folder, { recursive: true, mode });
  if (first === undefined) return false;
  const handDownTo = (each: string): void => {
    if (each.length > first.length) handDownTo(dirname(each));
    handToOwner(each);
  };
  handDownTo(folder);
  return true;
}

export function makePrivateFolder(path: string): boolean {
  return makeFolder(path, 0o700);
}

export function writePrivateFile(
  path: string,
  content: string | Uint8Array,
  options: { flag?: string; flush?: boolean } = {},
): void {
  try {
    writeFileSync(path, content, { mode: 0o600, ...options });
  } finally {
    handToOwner(path);
  }
}
