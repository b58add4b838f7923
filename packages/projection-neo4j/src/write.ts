import { digest, type ChangeBatch, type Scope, type VectorBatch } from '@zaxy/projection';
import type { Cypher } from './connection.js';
import { keyOf } from './schema.js';
import { lockCursor, moveCursor } from './scopes.js';

const EVENTS = `
  UNWIND $rows AS row
  CREATE (e:ZaxyEvent {key: row.key, scope: $scope, seq: toInteger(row.seq), hash: row.hash,
    prev_hash: row.prevHash, type: row.type, actor: row.actor, timestamp: row.timestamp})
  WITH collect(e) AS created
  OPTIONAL MATCH (last:ZaxyEvent {key: $last})
  WITH [last] + created AS chain
  UNWIND range(1, size(chain) - 1) AS at
  WITH chain[at - 1] AS previous, chain[at] AS next WHERE previous.hash = next.prev_hash
  CREATE (previous)-[:NEXT_EVENT]->(next), (next)-[:PREVIOUS_EVENT]->(previous)`;

const ENTITIES = `
  UNWIND $rows AS row
  MERGE (e:ZaxyEntity {key: $prefix + row.id})
  ON CREATE SET e.scope = $scope, e.id = row.id, e.type = row.type, e.name = row.name`;

const FACTS = `
  UNWIND $rows AS row
  MATCH (entity:ZaxyEntity {key: $prefix + row.entity.id})
  MATCH (event:ZaxyEvent {key: row.key})
  CREATE (entity)<-[:VERSION_OF]-(:ZaxyFact {key: row.key, scope: $scope, seq: toInteger(row.seq),
    type: row.entity.type, name: row.entity.name, summary: row.summary, properties: row.properties,
    valid_from: toInteger(row.validFrom), valid_to: toInteger(row.validTo), citation: row.citation,
    superseded_by: toInteger(row.supersededBy), name_key: $prefix + row.nameKey, terms: row.terms
  })-[:CITES]->(event)`;

const RELATIONS = `
  UNWIND $rows AS row
  MATCH (source:ZaxyEntity {key: $prefix + row.source})
  MATCH (target:ZaxyEntity {key: $prefix + row.target})
  CREATE (source)-[:RELATES {seq: toInteger(row.seq), ordinal: toInteger(row.ordinal),
    type: row.type, valid_from: toInteger(row.validFrom), valid_to: toInteger(row.validTo),
    citation: row.citation, confidence: row.inference.confidence, method: row.inference.method
  }]->(target)`;

const REVISED_FACTS = `
  UNWIND $rows AS row
  MATCH (f:ZaxyFact {key: row.key})
  SET f.valid_to = toInteger(row.validTo), f.superseded_by = toInteger(row.supersededBy)
  WITH f MATCH (f)-[old:SUPERSEDED_BY]->() DELETE old`;

const SUCCESSORS = `
  UNWIND $rows AS row
  MATCH (f:ZaxyFact {key: row.key})
  MATCH (successor:ZaxyFact {key: row.successor})
  CREATE (f)-[:SUPERSEDED_BY]->(successor)`;

// From the target, since the source is often an actor, which has an edge for every fact.
const REVISED_RELATIONS = `
  UNWIND $rows AS row
  MATCH (:ZaxyEntity {key: $prefix + row.target})<-[r:RELATES]-()
  WHERE r.seq = row.seq AND r.ordinal = row.ordinal
  SET r.valid_to = toInteger(row.validTo)`;

function statementsFor(scope: Scope, batch: ChangeBatch): [text: string, rows: object[]][] {
  const keyed = <Row extends { seq: number }>(row: Row): Row & { key: string } => ({
    ...row,
    key: keyOf(scope, row.seq),
  });
  const byEnds = (relation: ChangeBatch['revisedRelations'][number]): object => ({
    ...relation,
    source: relation.source.id,
    target: relation.target.id,
  });
  const facts = batch.facts.map((fact) =>
    keyed({ ...fact, properties: JSON.stringify(fact.properties), terms: fact.terms.join(' ') }),
  );
  const successors = [...batch.facts, ...batch.revisedFacts].flatMap(({ seq, supersededBy }) =>
    supersededBy === null ? [] : keyed({ seq, successor: keyOf(scope, supersededBy) }),
  );
  return [
    [EVENTS, batch.events.map(keyed)],
    [ENTITIES, batch.entities],
    [FACTS, facts],
    [RELATIONS, batch.relations.map(byEnds)],
    [REVISED_FACTS, batch.revisedFacts.map(keyed)],
    [SUCCESSORS, successors],
    [REVISED_RELATIONS, batch.revisedRelations.map(byEnds)],
  ];
}

export async function writeBatch(
  cypher: Cypher,
  scope: Scope,
  batch: ChangeBatch,
): Promise<boolean> {
  const { after } = batch;
  const cursor = await lockCursor(cypher, scope);
  if (cursor?.hash !== after?.hash || cursor?.epoch !== after?.epoch) return false;
  const shared = { scope: scope.id, prefix: keyOf(scope), last: keyOf(scope, after?.seq ?? 0) };
  // Sent together, and run in order: a distant server then costs one round trip, not eight.
  await Promise.all([
    ...statementsFor(scope, batch)
      .filter(([, rows]) => rows.length > 0)
      .map(([text, rows]) => cypher(text, { ...shared, rows })),
    moveCursor(cypher, scope, batch.cursor),
  ]);
  return true;
}

/** The key of a model in a scope, with which the keys of its vectors begin. */
export const modelKey = (scope: Scope, model: string): string => keyOf(scope, `${digest(model)}:`);

export async function writeVectors(
  cypher: Cypher,
  scope: Scope,
  { model, throughSeq, vectors }: VectorBatch,
): Promise<void> {
  if (!(await lockCursor(cypher, scope))) return;
  await cypher(
    `MERGE (m:ZaxyModel {key: $key}) ON CREATE SET m.scope = $scope, m.name = $model
     SET m.through_seq = CASE WHEN m.through_seq > $through THEN m.through_seq ELSE $through END
     WITH m UNWIND $rows AS row
     MATCH (f:ZaxyFact {key: row.fact})
     MERGE (e:ZaxyEmbedding {key: $key + row.seq})
     MERGE (e)-[:EMBEDS]->(f)
     WITH e, row CALL db.create.setNodeVectorProperty(e, 'vector', row.vector)`,
    {
      key: modelKey(scope, model),
      scope: scope.id,
      model,
      through: BigInt(throughSeq),
      rows: vectors.map(({ seq, vector }) => ({
        seq: String(seq),
        fact: keyOf(scope, seq),
        vector: [...vector],
      })),
    },
  );
}
