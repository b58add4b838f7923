import { FileLogRepository, type LogRepository } from '@zaxy/eventloom';
import { loadOptional } from './optional.js';
import { assertSafeDatabases } from './settings/production.js';
import type { Settings } from './settings/settings.js';

interface DatabaseLogModule {
  createLogRepository: (options: { url: string; setting: Settings['get'] }) => LogRepository;
}

export async function openDatabaseLogs(url: string, settings: Settings): Promise<LogRepository> {
  assertSafeDatabases(settings);
  const { createLogRepository } = await loadOptional<DatabaseLogModule>(
    '@zaxy/eventloom-pg',
    'A log in PostgreSQL',
  );
  return createLogRepository({ url, setting: settings.get });
}

/** The workspace's logs: files, unless `EVENTLOOM_URL` names a database. */
export async function openLogs(
  settings: Settings,
  onNotice: (message: string, session: string) => void,
): Promise<LogRepository> {
  const url = settings.get('EVENTLOOM_URL');
  if (url) return openDatabaseLogs(url, settings);
  assertSafeDatabases(settings);
  return new FileLogRepository(settings.eventloomPath, { onNotice });
}
