import type { LogRepository } from '@zaxy/eventloom';
import { Database, serverStatus, type ServerStatus, type SettingReader } from '@zaxy/postgres';
import { AppendQueue } from './append-queue.js';
import { PgLog } from './pg-log.js';
import { listSessions } from './rows.js';
import { SCHEMA } from './schema.js';

export interface LogRepositoryOptions {
  url: string;
  /** Reads the `ZAXY_PG_*` settings. */
  setting: SettingReader;
}

export interface LogDatabaseStatus extends ServerStatus {
  sessions: { session_id: string; events: number }[];
}

function openDatabase({ url, setting }: LogRepositoryOptions): Database {
  return new Database({
    url,
    urlName: 'EVENTLOOM_URL',
    setting,
    schema: SCHEMA,
    unavailableCode: 'log_unavailable',
  });
}

/** Connects on first use, so a bad URL or a stopped server fails each call and not the caller. */
export function createLogRepository(options: LogRepositoryOptions): LogRepository {
  const database = openDatabase(options);
  const queue = new AppendQueue();
  return {
    location: database.location,
    open: (session) => new PgLog(database, queue, session),
    sessions: async () => (await listSessions(database.query)).map(({ session_id }) => session_id),
    close: () => database.close(),
  };
}

export async function databaseStatus(options: LogRepositoryOptions): Promise<LogDatabaseStatus> {
  const database = openDatabase(options);
  try {
    return { ...(await serverStatus(database)), sessions: await listSessions(database.query) };
  } finally {
    await database.close();
  }
}
