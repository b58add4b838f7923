import { closeSync, fstatSync, openSync } from 'node:fs';
import type Koffi from 'koffi';
import { loadKoffi } from './koffi.js';

export type LockMode = 'shared' | 'exclusive';
/** `unsupported` is a file system that refuses locks, or that grants all of them. */
export type LockAnswer = 'held' | 'busy' | 'unsupported';
type TryLock = (fd: number, mode: LockMode) => LockAnswer;

function posixLock(koffi: typeof Koffi): TryLock {
  const [LOCK_SH, LOCK_EX, LOCK_NB] = [1, 2, 4];
  const flock = koffi.load(null).func('int flock(int fd, int operation)');
  const { EAGAIN, EWOULDBLOCK, EINTR } = koffi.os.errno;
  return (fd, mode) => {
    if (flock(fd, (mode === 'shared' ? LOCK_SH : LOCK_EX) | LOCK_NB) === 0) return 'held';
    return [EAGAIN, EWOULDBLOCK, EINTR].includes(koffi.errno()) ? 'busy' : 'unsupported';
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
    return lockFileEx(handleOf(fd), flags, 0, 1, 0, overlapped) === 0 ? 'busy' : 'held';
  };
}

let systemLock: TryLock | undefined;
/** The devices on which a lock was seen to keep another out. */
const excluding = new Set<number>();

/** Docker Desktop's bind mounts grant every lock, so the first on each file system is contested. */
export function tryKernelLock(path: string, fd: number, mode: LockMode): LockAnswer {
  systemLock ??= (process.platform === 'win32' ? windowsLock : posixLock)(loadKoffi());
  const answer = systemLock(fd, mode);
  const { dev } = fstatSync(fd);
  if (answer !== 'held' || excluding.has(dev)) return answer;

  const rival = openSync(path, 'r');
  try {
    const contest = systemLock(rival, mode === 'shared' ? 'exclusive' : 'shared');
    if (contest === 'busy') excluding.add(dev);
    // NFS refuses an exclusive lock on a file that is open for reading, which proves nothing.
    return contest === 'held' ? 'unsupported' : 'held';
  } finally {
    closeSync(rival);
  }
}
