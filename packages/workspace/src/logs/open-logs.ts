import { join } from 'node:path';
import {
  assertSessionId,
  FileLogRepository,
  invalidRequest,
  type LogRepository,
} from '@zaxy/eventloom';
import { DATABASE_LOG_PACKAGE, type DatabaseLogModule } from '../adapters/packages.js';
import { assertSafeDatabases } from '../adapters/production.js';
import { gitBackupPathOf } from '../git/backup-path.js';
import { checkDeletedSettings } from '../settings/deleted-settings.js';
import type { Settings } from '../settings/settings.js';
import { loadOptional } from '../util/optional-packages.js';
import { GitBackedLogs, type Notify } from './git-backup.js';

/** Tokens are events in a log of their own, so every server on the same logs shares them. */
export const TOKEN_LOG = '__tokens__';

export function assertUsableSession(id: string): void {
  assertSessionId(id);
  // Some file systems ignore case.
  if (id.toLowerCase() === TOKEN_LOG)
    throw invalidRequest(`The session id ${TOKEN_LOG} is reserved.`, 'Choose another.');
}

export async function openDatabaseLogs(url: string, settings: Settings): Promise<LogRepository> {
  await assertSafeDatabases(settings);
  const { createLogRepository } = await loadOptional<DatabaseLogModule>(
    DATABASE_LOG_PACKAGE,
    'A log in PostgreSQL',
  );
  return createLogRepository({ url, setting: settings.get });
}

/** The workspace's file logs, with any that `git clean` removed. */
export function openFileLogs(settings: Settings, onNotice: Notify): FileLogRepository {
  const { eventloomPath } = settings;
  const backupFolder = gitBackupPathOf(eventloomPath);
  return backupFolder
    ? new GitBackedLogs(settings, backupFolder, onNotice).mendAll()
    : new FileLogRepository(eventloomPath, { onNotice });
}

/** The workspace's logs: files, unless `EVENTLOOM_URL` names a database. */
export async function openLogs(settings: Settings, onNotice: Notify): Promise<LogRepository> {
  checkDeletedSettings(settings, (message) => onNotice(message, settings.defaultSession()));
  const url = settings.get('EVENTLOOM_URL');
  if (url) return openDatabaseLogs(url, settings);
  await assertSafeDatabases(settings);
  return openFileLogs(settings, onNotice);
}

/** The folder of a session's derived data. */
export function indexPathOf({ eventloomPath }: Settings, session: string): string {
  // Under its own name a session could collide with the folder's other files.
  return join(eventloomPath, 'index', `${session}.index`);
}
