import { serverStatus, type ServerStatus, type SettingReader, type Sql } from '@zaxy/postgres';
import type { Scope, StoreStatus } from '@zaxy/projection';
import { capabilitiesOf, enableExtensions, type Capabilities } from './capabilities.js';
import { hasPgGraph } from './extension.js';
import { openDatabase, traversalMode } from './settings.js';

export interface StoreDatabaseStatus extends ServerStatus {
  traversal: 'sql' | 'extension';
  capabilities: Capabilities & { pggraph: boolean };
  counts: Record<'sessions' | 'events' | 'entities' | 'facts' | 'relations' | 'vectors', number>;
}

/** The server behind `PGGRAPH_DSN`, and what all workspaces together keep in it. */
export async function databaseStatus({
  setting,
}: {
  setting: SettingReader;
}): Promise<StoreDatabaseStatus> {
  const database = openDatabase(setting);
  try {
    const [counts] = await database.read((sql) =>
      sql<StoreDatabaseStatus['counts']>(
        `SELECT (SELECT count(*) FROM zaxy_scopes) AS sessions,
              (SELECT count(*) FROM zaxy_events) AS events,
              (SELECT count(*) FROM zaxy_entities) AS entities,
              (SELECT count(*) FROM zaxy_facts) AS facts,
              (SELECT count(*) FROM zaxy_edges) AS relations,
              (SELECT coalesce(sum(vectors), 0)::bigint FROM zaxy_vector_models) AS vectors`,
      ),
    );
    const extensions = await enableExtensions(database);
    return {
      ...(await serverStatus(database)),
      traversal: traversalMode(setting),
      capabilities: {
        ...capabilitiesOf(extensions),
        pggraph: await hasPgGraph(database.query),
      },
      counts: counts as StoreDatabaseStatus['counts'],
    };
  } finally {
    await database.close();
  }
}

export async function scopeStatus(sql: Sql, scope: Scope): Promise<StoreStatus> {
  const [status] = await sql<StoreStatus>(
    `SELECT
       (SELECT json_build_object('seq', seq, 'hash', hash, 'epoch', epoch)
        FROM zaxy_scopes WHERE scope = $1) AS cursor,
       count(*) AS events,
       (SELECT count(*) FROM zaxy_facts WHERE scope = $1) AS facts,
       (SELECT count(*) FROM zaxy_edges WHERE scope = $1) AS relations,
       count(*) FILTER (WHERE before IS NOT NULL AND prev_hash IS DISTINCT FROM before)
         AS "missingLinks",
       (SELECT coalesce(json_agg(json_build_object('model', model, 'throughSeq', through_seq)), '[]')
        FROM zaxy_vector_models WHERE scope = $1) AS vectors
     FROM (SELECT prev_hash, lag(hash) OVER (ORDER BY seq) AS before
           FROM zaxy_events WHERE scope = $1) chain`,
    [scope.id],
  );
  return status as StoreStatus;
}
