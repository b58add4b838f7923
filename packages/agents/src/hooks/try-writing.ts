import { randomBytes } from 'node:crypto';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { FileLog, lockFile, messageOf, systemCodeOf, ZaxyError } from '@zaxy/eventloom';
import type { EventLog } from '@zaxy/eventloom';
import { ancestors } from '@zaxy/workspace';

/** More than a block, which a full disk may still have left at the end of the log. */
const TRIAL_BYTES = 64 << 10;
const LOCK_WAIT_MS = 3000;

const FIXES: Readonly<Record<string, string>> = {
  ENOSPC: 'Free some space on that disk.',
  EDQUOT: 'Free some space on that disk: your quota is used up.',
  EFBIG: 'Raise the limit on the size of files (`ulimit -f`).',
  EROFS: 'Mount that disk for writing, or set EVENTLOOM_PATH to a folder on another.',
};

function cannotWrite(path: string, error: unknown): ZaxyError {
  if (error instanceof ZaxyError) return error;
  return new ZaxyError('write_failed', `Cannot write ${path}: ${messageOf(error)}`, {
    remediation: FIXES[systemCodeOf(error) ?? ''] ?? 'Make it writable for this user.',
    cause: error,
  });
}

/** Fails unless the folder, or the one in which it would be made, takes a new file. */
export function tryFolder(folder: string): void {
  const existing = [...ancestors(folder)].find((each) => existsSync(each)) ?? folder;
  const trial = join(existing, `.zaxy-trial-${process.pid}`);
  try {
    writeFileSync(trial, randomBytes(TRIAL_BYTES), { flag: 'wx', mode: 0o600, flush: true });
  } catch (error) {
    throw cannotWrite(existing, error);
  } finally {
    if (existsSync(trial)) rmSync(trial);
  }
}

async function tryFile({ location }: FileLog): Promise<void> {
  tryFolder(dirname(location));
  try {
    if (existsSync(location)) (await lockFile(location, 'exclusive', LOCK_WAIT_MS)).release();
  } catch (error) {
    throw cannotWrite(location, error);
  }
}

/** Fails where an append would, and leaves the log as it is. */
export async function tryWriting(log: EventLog): Promise<void> {
  await log.head();
  await (log instanceof FileLog ? tryFile(log) : log.tryWriting?.());
}
