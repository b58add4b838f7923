import type { Sql } from '@zaxy/postgres';
import type { Hop, Scope, Traversal } from '@zaxy/projection';
import { holds, relationAt } from './rows.js';

/** The newest edges that leave `entity` by one end and do not lead back to an earlier level. */
const edgesBy = (near: string, far: string): string => `
  SELECT e.seq, e.ordinal, e.${far} AS far FROM zaxy_edges e
  WHERE e.scope || e.${near} = $1 || entity AND ${holds('e')} AND e.${far} <> ALL (level.behind)
    AND ($6::text[] IS NULL OR e.type = ANY ($6))
    AND e.source_type <> ALL ($7::text[]) AND e.target_type <> ALL ($7)
  ORDER BY e.seq DESC, e.ordinal DESC LIMIT $3`;

/**
 * One row for each level, where the usual walk has one for each path or node. That lets it stop
 * at the limit, so a hub with a million edges costs no more than one with a hundred.
 */
const WALK = `
  WITH RECURSIVE level (depth, frontier, behind, seqs, ordinals, total) AS (
    SELECT 0, $4::text[] COLLATE "C", '{}'::text[] COLLATE "C", '{}'::bigint[], '{}'::int[], 0::bigint
    UNION ALL
    SELECT depth + 1, step.frontier, level.behind || level.frontier, step.seqs, step.ordinals,
      total + step.count
    FROM level, LATERAL (
      SELECT array_agg(DISTINCT far) FILTER (WHERE far <> ALL (level.frontier)) AS frontier,
        array_agg(seq) AS seqs, array_agg(ordinal) AS ordinals, count(*)
      FROM (
        SELECT DISTINCT ON (seq, ordinal) edge.* FROM unnest(level.frontier) AS entity, LATERAL (
          (${edgesBy('source_id', 'target_id')}) UNION ALL (${edgesBy('target_id', 'source_id')})
        ) edge
        ORDER BY seq DESC, ordinal DESC LIMIT $3::bigint - total) taken
    ) step
    WHERE depth < $5 AND total < $3 AND level.frontier IS NOT NULL)
  SELECT ${relationAt('hop.seq', 'hop.ordinal')} AS relation, depth
  FROM level, unnest(seqs, ordinals) AS hop (seq, ordinal)
  ORDER BY depth, hop.seq DESC, hop.ordinal DESC`;

export function traverse(sql: Sql, scope: Scope, traversal: Traversal): Promise<Hop[]> {
  const { at, limit, start, depth, relationTypes, excludeTypes = [] } = traversal;
  return sql<Hop>(WALK, [scope.id, at, limit, start, depth, relationTypes, excludeTypes]);
}
