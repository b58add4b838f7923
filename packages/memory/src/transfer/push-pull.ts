import { ZaxyError } from '@zaxy/eventloom';
import { openDatabaseLogs, openFileLogs, type Settings } from '@zaxy/workspace';
import { copyLog, type CopyResult } from './copy-log.js';

/** Copies a session between the workspace's file log and the database of `EVENTLOOM_URL`. */
export async function transfer(
  settings: Settings,
  direction: 'push' | 'pull',
  session: string,
  onNotice: (message: string) => void,
): Promise<CopyResult> {
  const url = settings.get('EVENTLOOM_URL');
  if (!url) {
    throw new ZaxyError('invalid_settings', `A ${direction} needs a database, and none is set.`, {
      remediation: 'Set EVENTLOOM_URL to postgres://user:password@host:5432/database.',
    });
  }
  const file = openFileLogs(settings, (message) => onNotice(message)).open(session);
  const database = await openDatabaseLogs(url, settings);
  try {
    const shared = database.open(session);
    return await (direction === 'push' ? copyLog(file, shared) : copyLog(shared, file));
  } finally {
    await database.close();
  }
}
