import { join } from 'node:path';
import { FileLogRepository, type LogRepository } from '@zaxy/eventloom';
import { loadOptional } from './optional.js';
import { assertSafeDatabases } from './settings/production.js';
import { shelterOf } from './settings/git.js';
import type { Settings } from './settings/settings.js';
import { ShelteredLogs } from './shelter.js';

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
  const shelter = shelterOf(settings.eventloomPath);
  return shelter
    ? new ShelteredLogs(settings.eventloomPath, shelter, onNotice).mendAll()
    : new FileLogRepository(settings.eventloomPath, { onNotice });
}

/** The folder of a session's derived data. */
export function indexPathOf({ eventloomPath }: Settings, session: string): string {
  // Under its own name a session could collide with the folder's other files.
  return join(eventloomPath, 'index', `${session}.index`);
}
