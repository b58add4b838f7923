import type { Sql } from '@zaxy/postgres';
import type { Scope, StoreStatus } from '@zaxy/projection';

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
