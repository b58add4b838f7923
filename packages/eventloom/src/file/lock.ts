import { closeSync, constants, openSync } from 'node:fs';
import type Koffi from 'koffi';
import { ZaxyError } from '../errors.js';
import { loadKoffi } from './koffi.js';

export type LockMode = 'shared' | 'exclusive';
type TryLock = (fd: number, mode: LockMode) => boolean;

const LOCK_TIMEOUT_MS = 30_000;

function posixLock(koffi: typeof Koffi): TryLock {
  const [LOCK_SH, LOCK_EX, LOCK_NB] = [1, 2, 4];
  const flock = koffi.load(null).func('int flock(int fd, int operation)');
  const { EAGAIN, EWOULDBLOCK, EINTR } = koffi.os.errno;
  return (fd, mode) => {
    if (flock(fd, (mode === 'shared' ? LOCK_SH : LOCK_EX) | LOCK_NB) === 0) return true;
    const errno = koffi.errno();
    if ([EAGAIN, EWOULDBLOCK, EINTR].includes(errno)) return false;
    throw new ZaxyError('log_unavailable', `The file system refuses locks (errno ${errno}).`, {
      remediation: 'Point EVENTLOOM_PATH at a folder on a local disk.',
    });
  };
}

function windowsLock(koffi: typeof Koffi): TryLock {
  const [FAIL_IMMEDIATELY, EXCLUSIVE] = [1, 2];
  const handleOf = koffi.load(process.execPath).func('intptr_t uv_get_osfhandle(int fd)');
  const lockFileEx = koffi
    .load('kernel32.dll')
    .func('int __stdcall LockFileEx(intptr_t, uint32_t, uint32_t, uint32_t, uint32_t, void *)');
  return (fd, mode) => {
    // Windows locks also bar reads, so the locked byte lies far past the end of any file.
    const overlapped = Buffer.alloc(32);
    overlapped.writeUInt32LE(0x7fffffff, 2 * koffi.sizeof('void *') + 4);
    const flags = FAIL_IMMEDIATELY | (mode === 'exclusive' ? EXCLUSIVE : 0);
    return lockFileEx(handleOf(fd), flags, 0, 1, 0, overlapped) !== 0;
  };
}

let systemLock: TryLock | undefined;

function tryLockDescriptor(fd: number, mode: LockMode): boolean {
  systemLock ??= (process.platform === 'win32' ? windowsLock : posixLock)(loadKoffi());
  return systemLock(fd, mode);
}

/** An open file under a kernel lock, which also ends with the process, however that ends. */
export interface FileLock {
  readonly fd: number;
  release(): void;
}

/** Locks the file if nobody is in the way. An exclusive lock creates a missing file. */
export function tryLockFile(path: string, mode: LockMode = 'exclusive'): FileLock | undefined {
  const flags = mode === 'shared' ? constants.O_RDONLY : constants.O_RDWR | constants.O_CREAT;
  const fd = openSync(path, flags, 0o600);
  let held = false;
  try {
    held = tryLockDescriptor(fd, mode);
  } finally {
    if (!held) closeSync(fd);
  }
  const release = (): void => {
    if (held) closeSync(fd);
    held = false;
  };
  return held ? { fd, release } : undefined;
}

/** Waits for the lock by polling: a blocking call would stall the event loop and know no deadline. */
export async function lockFile(
  path: string,
  mode: LockMode = 'exclusive',
  timeoutMs = LOCK_TIMEOUT_MS,
): Promise<FileLock> {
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
