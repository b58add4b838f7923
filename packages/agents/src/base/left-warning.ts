import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { ifPossible } from '@zaxy/eventloom';
import { isAsCheckedOut, readState, writeState } from '@zaxy/workspace';

const pathIn = (indexPath: string): string => join(indexPath, 'warning.json');

/** Nobody reads a hook's stderr, so its warning waits for the session's next reply. */
export function leaveWarning(indexPath: string, message: string): void {
  ifPossible(() => writeState(pathIn(indexPath), { message }));
}

export function takeLeftWarning(indexPath: string): string | undefined {
  const path = pathIn(indexPath);
  if (!existsSync(path)) return undefined;
  // A clone's words must not pass for Zaxy's.
  const message = isAsCheckedOut(path) ? undefined : readState<{ message: string }>(path)?.message;
  // On a disk that cannot be written, it is only told again.
  ifPossible(() => rmSync(path, { force: true }));
  return message;
}
