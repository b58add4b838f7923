import { closeSync, constants, fstatSync, openSync, statSync } from 'node:fs';
import { systemCodeOf, ZaxyError } from '../errors.js';
import { needsClaim, tryClaim, type Claim } from './claims.js';
import { tryKernelLock, type LockMode } from './kernel-lock.js';
import { handToOwner } from './owner.js';

const LOCK_TIMEOUT_MS = 30_000;
const NO_CLAIM: Claim = { isHeld: () => true, release: () => undefined };

/** An open file under a lock, which also ends with the process, however that ends. */
export interface FileLock {
  readonly fd: number;
  release(): void;
}

export interface HeldLock extends FileLock {
  /** False once the file was replaced, or this process was suspended until its claim lapsed. */
  isHeld(): boolean;
}

function claimIfNeeded(path: string, fd: number, mode: LockMode): Claim | undefined {
  const answer = tryKernelLock(path, fd, mode);
  if (answer === 'busy') return undefined;
  if (answer === 'held' && !needsClaim(path)) return NO_CLAIM;
  try {
    return tryClaim(path);
  } catch (error) {
    // A disk that is read-only or full can still be read.
    if (mode === 'shared' && systemCodeOf(error)) return NO_CLAIM;
    throw error;
  }
}

function isAt(path: string, fd: number): boolean {
  return statSync(path, { throwIfNoEntry: false })?.ino === fstatSync(fd).ino;
}

/** Locks the file if nobody is in the way. An exclusive lock creates a missing file. */
export function tryLockFile(path: string, mode: LockMode = 'exclusive'): HeldLock | undefined {
  const flags = mode === 'shared' ? constants.O_RDONLY : constants.O_RDWR | constants.O_CREAT;
  const fd = openSync(path, flags, 0o600);
  let claim: Claim | undefined;
  try {
    if (mode === 'exclusive') handToOwner(path);
    claim = claimIfNeeded(path, fd, mode);
  } finally {
    if (!claim) closeSync(fd);
  }
  const release = (): void => {
    if (!claim) return;
    claim.release();
    claim = undefined;
    closeSync(fd);
  };
  return claim && { fd, release, isHeld: () => !!claim?.isHeld() && isAt(path, fd) };
}

/** Waits for the lock by polling: a blocking call would stall the event loop and know no deadline. */
export async function lockFile(
  path: string,
  mode: LockMode = 'exclusive',
  timeoutMs = LOCK_TIMEOUT_MS,
): Promise<HeldLock> {
  const start = process.uptime();
  for (;;) {
    const lock = tryLockFile(path, mode);
    if (lock) return lock;
    const waitedMs = (process.uptime() - start) * 1000;
    if (waitedMs >= timeoutMs) {
      throw new ZaxyError(
        'lock_timeout',
        `Another process has held the lock on ${path} for ${timeoutMs} ms.`,
        {
          remediation:
            'Try again. If it keeps happening, look for a suspended zaxy process and end it.',
        },
      );
    }
    await new Promise((resume) => setTimeout(resume, 1 + Math.random() * Math.min(waitedMs, 8)));
  }
}
