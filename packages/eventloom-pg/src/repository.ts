import type { LogRepository } from '@zaxy/eventloom';
import { Database, type SettingReader } from '@zaxy/postgres';
import { AppendQueue } from './append-queue.js';
import { PgLog } from './pg-log.js';
import { listSessions } from './rows.js';
import { SCHEMA } from './schema.js';

export interface LogRepositoryOptions {
  url: string;
  /** Reads the `ZAXY_PG_*` settings. */
  setting: SettingReader;
}

/** Connects on first use, so a bad URL or a stopped server fails each call and not the caller. */
export function createLogRepository({ url, setting }: LogRepositoryOptions): LogRepository {
  const database = new Database({
    url,
    urlName: 'EVENTLOOM_URL',
    setting,
    schema: SCHEMA,
    unavailableCode: 'log_unavailable',
  });
  const queue = new AppendQueue();
  return {
    location: database.location,
    open: (session) => new PgLog(database, queue, session),
    sessions: () => listSessions(database.query),
    close: () => database.close(),
  };
}
