import { sqlStateOf, type Database } from '@zaxy/postgres';
import { EXTRAS } from './schema.js';

/** What this database can do beyond plain PostgreSQL. */
export interface Capabilities {
  pgvector: boolean;
  pg_trgm: boolean;
  pg_jieba: boolean;
}

/** No right to install it, a read-only server, or an extension outside the search path. */
const CANNOT_ADD = /^(?:42501|25006|42704|0A000)$/;

/** Adds what the server offers and the user may install. */
export async function enableCapabilities(database: Database): Promise<Capabilities> {
  const jieba = await database.query("SELECT FROM pg_ts_config WHERE cfgname = 'jiebaqry'");
  return {
    pgvector: await enable(database, 'vector'),
    pg_trgm: await enable(database, 'pg_trgm'),
    pg_jieba: jieba.length > 0,
  };
}

async function enable(database: Database, extension: keyof typeof EXTRAS): Promise<boolean> {
  const { creates, sql: definition } = EXTRAS[extension];
  const [state] = await database.query<{ done: boolean; offered: boolean }>(
    `SELECT done, done OR EXISTS (SELECT FROM pg_available_extensions WHERE name = $2) AS offered
     FROM (SELECT to_regclass($1) IS NOT NULL AS done) state`,
    [creates, extension],
  );
  if (!state?.offered || state.done) return state?.done ?? false;
  try {
    await database.transaction({ lock: 'migrations', deadlineMs: 600_000 }, (sql) =>
      sql(`CREATE EXTENSION IF NOT EXISTS ${extension}; ${definition}`),
    );
    return true;
  } catch (error) {
    if (CANNOT_ADD.test(sqlStateOf(error) ?? '')) return false;
    throw error;
  }
}
