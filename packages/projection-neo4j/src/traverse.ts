import { walk, type Hop, type Relation, type Scope, type Traversal } from '@zaxy/projection';
import type { Cypher } from './connection.js';
import { entityOf, holds, keyOf } from './schema.js';

// One level at a time: a variable-length pattern would list every path before the limit applies.
const STEP = `
  MATCH (near:ZaxyEntity) WHERE near.key IN $keys AND NOT near.type IN $excludeTypes
  MATCH (near)-[r:RELATES]-(far)
  WHERE ${holds('r')} AND NOT far.type IN $excludeTypes
    AND ($relationTypes IS NULL OR r.type IN $relationTypes)
  WITH DISTINCT r ORDER BY r.seq DESC, r.ordinal DESC LIMIT toInteger($limit)
  WITH r, startNode(r) AS source, endNode(r) AS target
  RETURN r {.seq, .ordinal, .citation, .type, validFrom: r.valid_from, validTo: r.valid_to,
    source: ${entityOf('source')}, target: ${entityOf('target')},
    inference: CASE WHEN r.confidence IS NOT NULL THEN r {.confidence, .method} END} AS relation`;

export function traverse(cypher: Cypher, scope: Scope, traversal: Traversal): Promise<Hop[]> {
  const { at, relationTypes = null, excludeTypes = [] } = traversal;
  return walk(traversal, async (ids, limit) => {
    const keys = ids.map((id) => keyOf(scope, id));
    const values = { keys, at, limit, relationTypes, excludeTypes };
    return (await cypher<{ relation: Relation }>(STEP, values)).map(({ relation }) => relation);
  });
}
