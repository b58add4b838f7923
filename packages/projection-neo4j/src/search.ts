import type { JsonObject } from '@zaxy/eventloom';
import type { Fact, Scope, ScoredFact, Search } from '@zaxy/projection';
import type { Cypher } from './connection.js';
import { entityOf, holds, keyOf, TERMS_INDEX } from './schema.js';
import { modelKey } from './write.js';

/** Ends a query that has come to facts `f` and their `score`. */
const RETURN_FACTS = `
  MATCH (f)-[:VERSION_OF]->(entity)
  RETURN score, f {.seq, .citation, .summary, .properties, entity: ${entityOf('entity')},
    validFrom: f.valid_from, validTo: f.valid_to, supersededBy: f.superseded_by} AS fact`;

const RETURN_BEST = `
  WHERE ${holds('f')}
  WITH f, score ORDER BY score DESC, f.seq DESC LIMIT toInteger($limit)
  ${RETURN_FACTS} ORDER BY score DESC, fact.seq DESC`;

async function facts(
  cypher: Cypher,
  text: string,
  values: Record<string, unknown>,
): Promise<ScoredFact[]> {
  type Row = Omit<Fact, 'properties'> & { properties: string };
  const rows = await cypher<{ score: number; fact: Row }>(text, values);
  return rows.map(({ score, fact }) => ({
    fact: { ...fact, properties: JSON.parse(fact.properties) as JsonObject },
    score,
  }));
}

export async function findExact(
  cypher: Cypher,
  scope: Scope,
  { nameKeys, at, limit }: Search & { nameKeys: string[] },
): Promise<Fact[]> {
  const found = await facts(
    cypher,
    `MATCH (f:ZaxyFact) WHERE f.name_key IN $keys WITH f, 1 AS score ${RETURN_BEST}`,
    { keys: nameKeys.map((key) => keyOf(scope, key)), at, limit },
  );
  return found.map(({ fact }) => fact);
}

export async function history(cypher: Cypher, scope: Scope, entityId: string): Promise<Fact[]> {
  const found = await facts(
    cypher,
    `MATCH (:ZaxyEntity {key: $key})<-[:VERSION_OF]-(f) WITH f, 1 AS score
     ${RETURN_FACTS} ORDER BY fact.validFrom, fact.seq`,
    { key: keyOf(scope, entityId) },
  );
  return found.map(({ fact }) => fact);
}

/** The index reads even a parameter as Lucene syntax. Within quotes only these two characters are. */
const quoted = (term: string): string => `"${term.replace(/["\\]/g, '\\$&')}"`;

/**
 * Each matching term adds its rarity within the scope, as in the other stores. Lucene's own score
 * would depend on the other scopes. Parts are rounded, so the order of adding cannot break a tie.
 */
export function searchKeyword(
  cypher: Cypher,
  scope: Scope,
  { terms, at, limit }: Search & { terms: string[] },
): Promise<ScoredFact[]> {
  const queries = [...new Set(terms)]
    .filter((term) => term.trim() !== '')
    .map((term) => `+scope:${quoted(scope.id)} +terms:${quoted(term)}`);
  return facts(
    cypher,
    `MATCH (s:ZaxyScope {id: $scope})
     UNWIND $queries AS query
     CALL db.index.fulltext.queryNodes('${TERMS_INDEX}', query) YIELD node
     WITH query, s.seq AS events, collect(node) AS nodes
     WITH nodes, round(1e9 * log(1 + toFloat(events) / size(nodes))) AS rarity
     UNWIND nodes AS f
     WITH f, sum(rarity) / 1e9 AS score ${RETURN_BEST}`,
    { scope: scope.id, queries, at, limit },
  );
}

/** Compares every vector: a vector index filters after its top k, and so comes up short. */
export function searchVector(
  cypher: Cypher,
  scope: Scope,
  { model, vector, at, limit }: Search & { model: string; vector: Float32Array },
): Promise<ScoredFact[]> {
  return facts(
    cypher,
    `MATCH (e:ZaxyEmbedding)-[:EMBEDS]->(f) WHERE e.key STARTS WITH $model
     WITH f, 2 * vector.similarity.cosine(e.vector, $vector) - 1 AS score ${RETURN_BEST}`,
    { model: modelKey(scope, model), vector: [...vector], at, limit },
  );
}
