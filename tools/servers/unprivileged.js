// PostgreSQL and PgBouncer refuse to run as root.
import { mkdirSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { cacheFolder, run } from './install.js';

export const isRoot = process.getuid?.() === 0;

/** Who runs them, if not the caller. */
export async function unprivilegedUser() {
  return isRoot ? { uid: await idOfNobody('-u'), gid: await idOfNobody('-g') } : undefined;
}

/** Root's home is closed to `nobody`, who must be able to run the programs. */
export function unprivilegedCache() {
  mkdirSync(cacheFolder(), { recursive: true });
  return isRoot && !isOpenToAll(cacheFolder()) ? '/var/cache/zaxy-test' : cacheFolder();
}

function isOpenToAll(path) {
  const parent = dirname(path);
  return (statSync(path).mode & 0o001) !== 0 && (parent === path || isOpenToAll(parent));
}

async function idOfNobody(flag) {
  return Number((await run('id', [flag, 'nobody'])).stdout);
}
