import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { repositoryRoot } from '@zaxy/tools/testing';

export const IS_ROOT = process.getuid?.() === 0;

/** Permissions do not bind root, so root runs the CLI as `nobody`. */
export const user = IS_ROOT ? { uid: 65534, gid: 65534 } : {};

/** Copies the built CLI, without its code cache, to where that user can read it. */
export function copyCli(root) {
  for (const part of ['package.json', 'bin', 'dist', 'assets']) {
    const filter = (path) => !path.endsWith('cache');
    cpSync(join(repositoryRoot, 'apps/cli', part), join(root, part), { recursive: true, filter });
  }
  for (const part of ['node_modules/koffi', 'node_modules/@koromix'])
    cpSync(join(repositoryRoot, part), join(root, part), { recursive: true });
  return join(root, 'bin/zaxy.js');
}
