import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { ensureLogFolder, lockFile, type FileLock } from '@zaxy/eventloom';
import type { Settings } from '../settings/settings.js';
import { indexPathOf } from './open-logs.js';

/** Keeps two processes from both finding a record new. */
export function lockRecording(
  settings: Settings,
  session: string,
  timeoutMs: number,
): Promise<FileLock> {
  const folder = indexPathOf(settings, session);
  ensureLogFolder(settings.eventloomPath);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  return lockFile(join(folder, 'import.lock'), 'exclusive', timeoutMs);
}
