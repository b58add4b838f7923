import { invalidRequest, ZaxyError } from '@zaxy/eventloom';
import { LogOrigins, openDatabaseLogs, openFileLogs, type Settings } from '@zaxy/workspace';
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
  // A database keeps no record of what came with a clone.
  if (direction === 'push' && LogOrigins.of(settings, session)?.untrusted())
    throw invalidRequest(
      `Some events of ${session} came with the git clone or a pull. In a database they would count as yours.`,
      'If you trust the repository, run `zaxy init --adopt` first.',
    );
  const database = await openDatabaseLogs(url, settings);
  try {
    const shared = database.open(session);
    return await (direction === 'push' ? copyLog(file, shared) : copyLog(shared, file));
  } finally {
    await database.close();
  }
}
