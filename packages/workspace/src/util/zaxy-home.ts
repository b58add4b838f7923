import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

/** The user's own folder, which no clone can reach. */
export function zaxyHome(): string {
  const { ZAXY_HOME, XDG_DATA_HOME } = process.env;
  return ZAXY_HOME
    ? resolve(ZAXY_HOME)
    : join(XDG_DATA_HOME ?? join(homedir(), '.local', 'share'), 'zaxy');
}
