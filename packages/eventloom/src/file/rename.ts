import { renameSync } from 'node:fs';
import { systemCodeOf } from '../errors.js';

const IN_USE = new Set<string | undefined>(['EPERM', 'EACCES', 'EBUSY']);
const [ATTEMPTS, PAUSE_MS] = [50, 10];

/** Replaces `path` atomically. Windows refuses while a reader or a virus scanner has it open. */
export function renameOver(draft: string, path: string): void {
  for (let attempt = 1; ; attempt++) {
    try {
      renameSync(draft, path);
      return;
    } catch (error) {
      const mayPass = process.platform === 'win32' && IN_USE.has(systemCodeOf(error));
      if (!mayPass || attempt === ATTEMPTS) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, PAUSE_MS);
    }
  }
}
