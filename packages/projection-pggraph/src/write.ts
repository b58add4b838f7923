import type { Sql } from '@zaxy/postgres';
import type { ChangeBatch, NewFact, Relation, Scope, StoreCursor } from '@zaxy/projection';
import type { Extensions } from './capabilities.js';
import { SCOPED_TABLES } from './schema.js';
import { indexedTerms, isWord } from './terms.js';

export async function readCursor(sql: Sql, scope: Scope): Promise<StoreCursor | null> {
  const text = 'SELECT seq, hash, epoch FROM zaxy_scopes WHERE scope = $1';
  return (await sql<StoreCursor>(text, [scope.id]))[0] ?? null;
}

/** Each statement takes the scope as `$1` and its rows, as JSON, as `$2`. */
const INSERT_EVENTS = `
  INSERT INTO zaxy_events (scope, seq, hash, prev_hash, type, actor, timestamp)
  SELECT $1, r.* FROM json_to_recordset($2)
    AS r (seq bigint, hash text, "prevHash" text, type text, actor text, timestamp text)`;

const INSERT_ENTITIES = `
  INSERT INTO zaxy_entities (scope, id, type, name)
  SELECT $1, r.* FROM json_to_recordset($2) AS r (id text, type text, name text)
  ON CONFLICT DO NOTHING`;

const INSERT_WORDS = `
  INSERT INTO zaxy_words (scope, word) SELECT $1, json_array_elements_text($2)
  ON CONFLICT DO NOTHING`;

const insertFacts = (jiebaWords: string): string => `
  INSERT INTO zaxy_facts (scope, seq, entity_id, name_key, summary, properties, citation,
    valid_from, valid_to, superseded_by, terms, jieba_words)
  SELECT $1, seq, entity, "nameKey", summary, properties::json, citation, "validFrom", "validTo",
    "supersededBy", array_to_tsvector(string_to_array(terms, ' ')), ${jiebaWords}
  FROM json_to_recordset($2) AS r (seq bigint, entity text, "nameKey" text, summary text,
    properties text, citation text, "validFrom" bigint, "validTo" bigint, "supersededBy" bigint,
    terms text)`;

const JIEBA_WORDS = `CASE WHEN summary ~ '[\\u4e00-\\u9fff]'
  THEN strip(to_tsvector(
    (SELECT oid FROM pg_ts_config WHERE cfgname = 'jiebaqry' LIMIT 1)::regconfig, left(summary, 20000))) END`;

const INSERT_EDGES = `
  INSERT INTO zaxy_edges (scope, seq, ordinal, type, source_id, source_type, target_id,
    target_type, inference, citation, valid_from, valid_to)
  SELECT $1, r.* FROM json_to_recordset($2) AS r (seq bigint, ordinal integer, type text,
    "sourceId" text, "sourceType" text, "targetId" text, "targetType" text, inference json,
    citation text, "validFrom" bigint, "validTo" bigint)`;

/** Rows are addressed one by one: a join could read the whole scope (see the schema). */
const REVISE_FACTS = `
  WITH revised AS MATERIALIZED (
    SELECT r.*, (SELECT ctid FROM zaxy_facts WHERE scope = $1 AND seq = r.seq) AS address
    FROM json_to_recordset($2) AS r (seq bigint, "validTo" bigint, "supersededBy" bigint))
  UPDATE zaxy_facts SET valid_to = "validTo", superseded_by = "supersededBy"
  FROM revised WHERE ctid = address AND ctid = ANY (ARRAY(SELECT address FROM revised))`;

const REVISE_EDGES = `
  WITH revised AS MATERIALIZED (
    SELECT r.*, (SELECT ctid FROM zaxy_edges
                 WHERE scope = $1 AND seq = r.seq AND ordinal = r.ordinal) AS address
    FROM json_to_recordset($2) AS r (seq bigint, ordinal integer, "validTo" bigint))
  UPDATE zaxy_edges SET valid_to = "validTo"
  FROM revised WHERE ctid = address AND ctid = ANY (ARRAY(SELECT address FROM revised))`;

function factRow(scope: Scope, fact: NewFact): object {
  const { seq, nameKey, summary, citation, validFrom, validTo, supersededBy } = fact;
  return {
    seq,
    entity: fact.entity.id,
    nameKey,
    summary,
    properties: JSON.stringify(fact.properties),
    citation,
    validFrom,
    validTo,
    supersededBy,
    terms: indexedTerms(scope.id, fact.terms),
  };
}

function edgeRow(relation: Relation): object {
  const { seq, ordinal, type, source, target, inference, citation, validFrom, validTo } = relation;
  return {
    seq,
    ordinal,
    type,
    sourceId: source.id,
    sourceType: source.type,
    targetId: target.id,
    targetType: target.type,
    inference,
    citation,
    validFrom,
    validTo,
  };
}

function wordsOf(facts: NewFact[]): string[] {
  const distinct = new Set<string>();
  for (const { terms } of facts) for (const term of terms) distinct.add(term);
  return [...distinct].filter(isWord);
}

function isSameCursor(a: StoreCursor | null, b: StoreCursor | null): boolean {
  return a?.seq === b?.seq && a?.hash === b?.hash && a?.epoch === b?.epoch;
}

/** The caller holds the scope's lock, inside a transaction. */
export async function applyBatch(
  sql: Sql,
  scope: Scope,
  batch: ChangeBatch,
  { pg_jieba: jieba }: Extensions,
): Promise<boolean> {
  if (!isSameCursor(await readCursor(sql, scope), batch.after)) return false;

  const facts = batch.facts.map((fact) => factRow(scope, fact));
  const steps: [string, unknown[]][] = [
    [INSERT_EVENTS, batch.events],
    [INSERT_ENTITIES, batch.entities],
    [insertFacts(jieba ? JIEBA_WORDS : 'NULL'), facts],
    [INSERT_WORDS, wordsOf(batch.facts)],
    [INSERT_EDGES, batch.relations.map(edgeRow)],
    [REVISE_FACTS, batch.revisedFacts],
    [REVISE_EDGES, batch.revisedRelations],
  ];
  for (const [text, rows] of steps) {
    if (rows.length > 0) await sql(text, [scope.id, JSON.stringify(rows)]);
  }

  const { seq, hash, epoch } = batch.cursor;
  await sql(
    `INSERT INTO zaxy_scopes (scope, session, seq, hash, epoch) VALUES ($1, $2, $3, $4, $5)
     ON CONFLICT (scope) DO UPDATE SET seq = $3, hash = $4, epoch = $5`,
    [scope.id, scope.session, seq, hash, epoch],
  );
  return true;
}

export async function emptyScope(sql: Sql, scope: Scope): Promise<void> {
  // Another host may have added the vector table since this one started.
  const tables = await sql<{ name: string }>(
    "SELECT 'zaxy_vectors' AS name WHERE to_regclass('zaxy_vectors') IS NOT NULL",
  );
  for (const table of [...SCOPED_TABLES, ...tables.map(({ name }) => name)]) {
    await sql(`DELETE FROM ${table} WHERE scope = $1`, [scope.id]);
  }
}
