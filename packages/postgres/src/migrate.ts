import { ZaxyError } from '@zaxy/eventloom';
import type { Sql } from './connection.js';
import { createProtected } from './protect.js';

/** The tables of one package. Migration n is `migrations[n - 1]`; a released one never changes. */
export interface Schema {
  component: string;
  migrations: readonly string[];
}

/** Changes nothing and takes no lock, so a user without the right to create tables can start. */
export async function pendingMigrations(sql: Sql, schema: Schema): Promise<readonly string[]> {
  const [database] = await sql<{ known: boolean; encoding: string }>(
    `SELECT to_regclass('zaxy_migrations') IS NOT NULL AS known,
            current_setting('server_encoding') AS encoding`,
  );
  if (database?.encoding !== 'UTF8') {
    throw new ZaxyError('invalid_settings', `The database's encoding is not UTF8.`, {
      remediation: "Use one made with CREATE DATABASE zaxy ENCODING 'UTF8' TEMPLATE template0.",
    });
  }
  if (!database.known) return schema.migrations;

  const [newest] = await sql<{ version: number | null }>(
    'SELECT max(version) AS version FROM zaxy_migrations WHERE component = $1',
    [schema.component],
  );
  const version = newest?.version ?? 0;
  if (version <= schema.migrations.length) return schema.migrations.slice(version);
  throw new ZaxyError(
    'invalid_settings',
    `A newer Zaxy has upgraded the ${schema.component} tables to version ${version}.`,
    { remediation: `Update @zaxy/${schema.component} on this host.` },
  );
}

/** The caller holds the lock on migrations, inside a transaction. */
export function migrate(sql: Sql, schema: Schema): Promise<void> {
  return createProtected(sql, async () => {
    await sql(`CREATE TABLE IF NOT EXISTS zaxy_migrations (
    component text NOT NULL,
    version integer NOT NULL,
    applied_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (component, version))`);
    const pending = await pendingMigrations(sql, schema);
    let version = schema.migrations.length - pending.length;
    for (const migration of pending) {
      await sql(migration);
      await sql('INSERT INTO zaxy_migrations VALUES ($1, $2)', [schema.component, ++version]);
    }
  });
}
