import type { Sql } from '@zaxy/postgres';
import type { Fact, Scope, ScoredFact, Search } from '@zaxy/projection';
import type { Extensions } from './capabilities.js';
import { FACT, factAt, holds } from './rows.js';
import { isWord, scopeTerm } from './terms.js';

/** A dropped letter in "kubernetes" leaves 0.55 of its trigrams; "contact" has 0.45 of "contain". */
const NEAR_MISS_SIMILARITY = 0.5;
/** A guess counts for less than any word that was really asked for. */
const NEAR_MISS_WEIGHT = 0.5;
/** Terms hold every pair of Chinese characters; pg_jieba tells which pairs are words. */
const JIEBA_WORD_WEIGHT = 1.25;

export async function findExact(
  sql: Sql,
  scope: Scope,
  { nameKeys, at, limit }: Search & { nameKeys: string[] },
): Promise<Fact[]> {
  const rows = await sql<{ fact: Fact }>(
    `SELECT ${factAt('found.seq')} AS fact FROM (
       SELECT f.seq FROM zaxy_facts f WHERE f.scope || f.name_key = ANY ($4) AND ${holds('f')}
       ORDER BY f.seq DESC LIMIT $3) found
     ORDER BY found.seq DESC`,
    [scope.id, at, limit, nameKeys.map((key) => scope.id + key)],
  );
  return rows.map(({ fact }) => fact);
}

export async function history(sql: Sql, scope: Scope, entityId: string): Promise<Fact[]> {
  const rows = await sql<{ fact: Fact }>(
    `SELECT ${FACT} AS fact FROM zaxy_facts f WHERE f.scope || f.entity_id = $1
     ORDER BY f.valid_from, f.seq`,
    [scope.id + entityId],
  );
  return rows.map(({ fact }) => fact);
}

/** For each of the words that the scope lacks, the nearest one that it has. */
async function nearMisses(
  sql: Sql,
  scope: Scope,
  words: string[],
  trgm: string,
): Promise<string[]> {
  if (words.length === 0) return [];
  const rows = await sql<{ word: string }>(
    `SELECT near.word FROM unnest($2::text[]) AS asked (word), LATERAL (
       SELECT w.word FROM zaxy_words w
       WHERE w.word OPERATOR(${trgm}.%) asked.word AND w.scope || '' = $1
         AND ${trgm}.similarity(w.word, asked.word) >= ${NEAR_MISS_SIMILARITY}
       ORDER BY ${trgm}.similarity(w.word, asked.word) DESC, w.word LIMIT 1) near
     WHERE (SELECT true FROM zaxy_words WHERE scope = $1 AND word = asked.word) IS NULL`,
    [scope.id, words],
  );
  return rows.map(({ word }) => word);
}

function lexeme(term: string): string {
  return `'${term.replace(/['\\]/g, '\\$&')}'`;
}

/**
 * Each matching term adds its rarity, by the built-in store's formula: `ts_rank` knows no rarity.
 * The parts are rounded, so that the order of adding them cannot break a tie.
 */
export async function searchKeyword(
  sql: Sql,
  scope: Scope,
  { terms, at, limit }: Search & { terms: string[] },
  { pg_trgm: trgm }: Extensions,
): Promise<ScoredFact[]> {
  const guesses = trgm ? await nearMisses(sql, scope, terms.filter(isWord), trgm) : [];
  const weights = new Map([
    ...guesses.map((term) => [lexeme(term), NEAR_MISS_WEIGHT] as const),
    ...terms.map((term) => [lexeme(term), 1] as const),
  ]);
  return sql<ScoredFact>(
    `SELECT ${factAt('best.seq')} AS fact, score FROM (
       SELECT hit.seq, sum(round(
           (weight * boost * ln(1 + (SELECT seq FROM zaxy_scopes WHERE scope = $1)::float8 / matches))
           * 1e9)) / 1e9 AS score
       FROM unnest($5::tsquery[], $6::float8[]) AS asked (term, weight), LATERAL (
         SELECT f.seq, ${holds('f')} AS holds, count(*) OVER () AS matches,
           CASE WHEN f.jieba_words @@ term THEN ${JIEBA_WORD_WEIGHT} ELSE 1 END::float8 AS boost
         FROM zaxy_facts f WHERE f.terms @@ (term && $4::tsquery)) hit
       WHERE holds GROUP BY hit.seq ORDER BY score DESC, hit.seq DESC LIMIT $3) best
     ORDER BY score DESC, best.seq DESC`,
    [scope.id, at, limit, lexeme(scopeTerm(scope.id)), [...weights.keys()], [...weights.values()]],
  );
}
