import { sqlStateOf, type Database, type Sql } from '@zaxy/postgres';
import { createProtected } from '@zaxy/postgres/internal';
import { EXTRAS } from './schema.js';

/** What this database can do beyond plain PostgreSQL. */
export interface Capabilities {
  pgvector: boolean;
  pg_trgm: boolean;
  pg_jieba: boolean;
}

/** The quoted schema of each extension that can be used. It need not be on the search path. */
export interface Extensions {
  pgvector: string | undefined;
  pg_trgm: string | undefined;
  pg_jieba: string | undefined;
}

type Extra = keyof typeof EXTRAS;

interface State {
  /** Null until the extension is installed. */
  schema: string | null;
  isOffered: boolean;
  isUsable: boolean | null;
  isOnPath: boolean | null;
  isDone: boolean;
}

/** No right to install it, a read-only server, or a build that lacks what we use. */
const CANNOT_ADD = /^(?:42501|25006|42704|0A000)$/;

/** Adds what the server offers and the user may install. */
export async function enableExtensions(database: Database): Promise<Extensions> {
  const [jieba] = await database.query<{ schema: string }>(
    `SELECT cfgnamespace::regnamespace::text AS schema FROM pg_ts_config
     WHERE cfgname = 'jiebaqry' AND has_schema_privilege(cfgnamespace, 'USAGE')`,
  );
  return {
    pgvector: await enable(database, 'vector'),
    pg_trgm: await enable(database, 'pg_trgm'),
    pg_jieba: jieba?.schema,
  };
}

export function capabilitiesOf({ pgvector, pg_trgm, pg_jieba }: Extensions): Capabilities {
  return { pgvector: Boolean(pgvector), pg_trgm: Boolean(pg_trgm), pg_jieba: Boolean(pg_jieba) };
}

export async function stateOf(sql: Sql, extension: Extra): Promise<State> {
  const [state] = await sql<State>(
    `SELECT extnamespace::regnamespace::text AS schema,
       CASE WHEN extname IS NULL THEN EXISTS (SELECT FROM pg_available_extensions WHERE name = $1)
         ELSE true END AS "isOffered",
       has_schema_privilege(extnamespace, 'USAGE') AS "isUsable",
       (SELECT nspname = ANY (current_schemas(true)) FROM pg_namespace WHERE oid = extnamespace)
         AS "isOnPath",
       EXISTS (SELECT FROM unnest($2::text[]) name WHERE to_regclass(name) IS NOT NULL) AS "isDone"
     FROM (SELECT) one LEFT JOIN pg_extension ON extname = $1`,
    [extension, EXTRAS[extension].creates],
  );
  return state as State;
}

async function enable(database: Database, extension: Extra): Promise<string | undefined> {
  const found = await stateOf(database.query, extension);
  if (!found.isOffered || found.isUsable === false) return undefined;
  if (found.schema && found.isDone) return found.schema;
  try {
    return await database.transaction({ lock: 'migrations', deadlineMs: 600_000 }, async (sql) => {
      await sql(`CREATE EXTENSION IF NOT EXISTS ${extension}`);
      const { schema, isOnPath, isDone } = await stateOf(sql, extension);
      if (schema && !isDone)
        await createProtected(sql, () => sql(EXTRAS[extension].sql(schema, Boolean(isOnPath))));
      return schema ?? undefined;
    });
  } catch (error) {
    if (CANNOT_ADD.test(sqlStateOf(error) ?? '')) return undefined;
    throw error;
  }
}
