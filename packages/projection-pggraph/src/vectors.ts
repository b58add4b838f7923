import type { Sql } from '@zaxy/postgres';
import { digest } from '@zaxy/projection';
import type { Scope, ScoredFact, Search, VectorBatch } from '@zaxy/projection';
import { factAt, holds } from './rows.js';

/** Up to this many vectors are all compared: that takes milliseconds, and misses nothing. */
const EXACT_SCAN_VECTORS = 2000;

/** The type under which HNSW can index this many dimensions; undefined when there is none. */
function indexedType(dimension: number): string | undefined {
  if (dimension > 4000) return undefined;
  return dimension > 2000 ? 'halfvec' : 'vector';
}

function literal(vector: Float32Array): string {
  return `[${vector.join()}]`;
}

/** Only the table's owner can add an index. Until then, other users' searches compare every vector. */
export async function needsIndex(sql: Sql, model: string): Promise<boolean> {
  const text = `SELECT FROM pg_class WHERE oid = 'zaxy_vectors'::regclass
    AND pg_has_role(relowner, 'USAGE') AND to_regclass($1) IS NULL`;
  return (await sql(text, [`zaxy_vectors_${digest(model)}`])).length > 0;
}

/** One index for each model, made when its first vector shows its dimension. */
export async function createIndex(
  sql: Sql,
  schema: string,
  model: string,
  dimension: number,
): Promise<void> {
  const [key, type] = [digest(model), indexedType(dimension)];
  if (!type) return;
  await sql(`CREATE INDEX IF NOT EXISTS zaxy_vectors_${key} ON zaxy_vectors
    USING hnsw ((embedding::${schema}.${type}(${dimension})) ${schema}.${type}_cosine_ops)
    WHERE model_key = '${key}'`);
}

/** The caller holds the scope's lock, inside a transaction. */
export async function storeVectors(
  sql: Sql,
  schema: string,
  scope: Scope,
  batch: VectorBatch,
): Promise<void> {
  const { model, throughSeq, vectors } = batch;
  // Facts are missing when another host has just reset the scope. They get their vectors later.
  await sql(
    `WITH known AS (
       SELECT r.* FROM unnest($5::bigint[], $6::text[]) AS r (seq, embedding)
       WHERE (SELECT true FROM zaxy_facts f WHERE f.scope = $1 AND f.seq = r.seq)
     ), added AS (
       INSERT INTO zaxy_vectors (scope, model_key, seq, embedding)
       SELECT $1, $3, seq, embedding::${schema}.vector FROM known ON CONFLICT DO NOTHING RETURNING seq)
     INSERT INTO zaxy_vector_models AS m (scope, model, through_seq, vectors)
     SELECT $1, $2, CASE WHEN count(*) = cardinality($5) THEN $4::bigint ELSE 0 END,
       (SELECT count(*) FROM added) FROM known
     ON CONFLICT (scope, model) DO UPDATE SET
       through_seq = greatest(m.through_seq, excluded.through_seq),
       vectors = m.vectors + excluded.vectors`,
    [
      scope.id,
      model,
      digest(model),
      throughSeq,
      vectors.map(({ seq }) => seq),
      vectors.map(({ vector }) => literal(vector)),
    ],
  );
}

/** The caller is inside a transaction. `schema` is pgvector's, here and above. */
export async function searchVector(
  sql: Sql,
  schema: string,
  scope: Scope,
  { model, vector, at, limit }: Search & { model: string; vector: Float32Array },
): Promise<ScoredFact[]> {
  const [stored] = await sql<{ vectors: number; iterates: boolean }>(
    `SELECT vectors, (SELECT string_to_array(extversion, '.')::int[] >= '{0,8}'
                      FROM pg_extension WHERE extname = 'vector') AS iterates
     FROM zaxy_vector_models WHERE scope = $1 AND model = $2`,
    [scope.id, model],
  );
  // A zero vector has no direction: its cosine with anything is NaN.
  if (!stored || vector.every((value) => value === 0)) return [];

  const nearest = async (distance: string): Promise<ScoredFact[]> => {
    const found = await sql<ScoredFact>(
      `SELECT ${factAt('near.seq')} AS fact, 1 - distance AS score FROM (
         SELECT v.seq, ${distance} AS distance FROM zaxy_vectors v
         WHERE v.scope = $1 AND v.model_key = '${digest(model)}'
           AND (SELECT ${holds('f')} FROM zaxy_facts f WHERE f.scope = $1 AND f.seq = v.seq)
         ORDER BY distance LIMIT $3) near
       WHERE distance <> 'NaN'`,
      [scope.id, at, limit, literal(vector)],
    );
    return found.sort((a, b) => b.score - a.score || b.fact.seq - a.fact.seq);
  };

  const cosine = `OPERATOR(${schema}.<=>)`;
  const type = indexedType(vector.length);
  if (type && stored.iterates && stored.vectors > EXACT_SCAN_VECTORS) {
    // The filters apply after the index, which would otherwise stop at its first 40 rows.
    await sql(`SET LOCAL hnsw.iterative_scan = relaxed_order;
      SET LOCAL hnsw.ef_search = 200; SET LOCAL enable_sort = off`);
    const found = await nearest(
      `embedding::${schema}.${type}(${vector.length}) ${cosine} $4::${schema}.${type}`,
    );
    // Even an iterative scan gives up, when few of the rows near the query pass the filters.
    if (found.length >= limit) return found;
    await sql('SET LOCAL enable_sort TO DEFAULT');
  }
  return nearest(`embedding ${cosine} $4::${schema}.vector`);
}
