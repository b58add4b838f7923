import { join } from 'node:path';
import { ensureLogFolder, lockFile, makePrivateFolder, type FileLock } from '@zaxy/eventloom';
import type { Settings } from '../settings/settings.js';
import { indexPathOf } from './open-logs.js';

/** Keeps two processes from both finding a record new. */
export async function lockRecording(
  settings: Settings,
  session: string,
  timeoutMs: number,
): Promise<FileLock> {
  const folder = indexPathOf(settings, session);
  ensureLogFolder(settings.eventloomPath);
  makePrivateFolder(folder);
  return lockFile(join(folder, 'import.lock'), 'exclusive', timeoutMs);
}
