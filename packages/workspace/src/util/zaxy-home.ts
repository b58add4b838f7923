import { basename, join, resolve } from 'node:path';
import { realPath } from './paths.js';

const PERSONAL_FOLDER = 'personal-memory';

/** The user's own folder, which no clone can reach. */
export function zaxyHome(): string {
  const { ZAXY_HOME, XDG_DATA_HOME } = process.env;
  if (ZAXY_HOME) return resolve(ZAXY_HOME);
  // The launcher is bundled with this file, and seldom needs that module.
  const home = process.getBuiltinModule('node:os').homedir();
  // By the XDG specification, an empty value is unset.
  return XDG_DATA_HOME ? resolve(XDG_DATA_HOME, 'zaxy') : join(home, '.local', 'share', 'zaxy');
}

/** The workspace of personal memory. */
export function personalRoot(): string {
  return join(zaxyHome(), PERSONAL_FOLDER);
}

/** It looks at the disk only if the folder has the right name. */
export function isPersonalRoot(folder: string): boolean {
  return basename(folder) === PERSONAL_FOLDER && realPath(folder) === realPath(personalRoot());
}
