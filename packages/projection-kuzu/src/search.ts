import type { JsonObject } from '@zaxy/eventloom';
import type { ChangeBatch, Fact, ScoredFact, Search, Validity } from '@zaxy/projection';
import type { Connection } from './connection.js';
import { Recent } from './recent.js';
import { seqKey } from './schema.js';
import { indexedTerms, nameTerm, TermIndex, type Match } from './term-index.js';

/** Loading every fact's terms costs about as much as this many scans, so a single command never does. */
const SCANS_BEFORE_LOADING = 4;
const MAX_SCANNED_TERMS = 24;
const CACHED_FACTS = 20_000;
/** Kuzu holds a whole result in its pool, so terms are loaded for this many events at a time. */
const LOAD_EVENTS = 100_000;

const FACT_COLUMNS = `f.seq AS seq, f.citation AS citation, f.entity_id AS id, f.type AS type,
  f.name AS name, f.summary AS summary, f.properties AS properties, f.valid_from AS validFrom,
  f.valid_to AS validTo, f.superseded_by AS supersededBy`;

interface FactRow extends Omit<Fact, 'entity' | 'properties' | 'summary'> {
  id: string;
  type: string | null;
  name: string | null;
  summary: string | null;
  properties: string;
}

function toFact({ id, type, name, summary, properties, ...rest }: FactRow): Fact {
  return {
    ...rest,
    entity: { id, type: type ?? '', name: name ?? '' },
    summary: summary ?? '',
    properties: JSON.parse(properties) as JsonObject,
  };
}

/** Finds one scope's facts. Kuzu indexes only keys, so the index of terms is kept in memory. */
export class FactSearch {
  private index: TermIndex | undefined;
  private scans = 0;
  private readonly rows = new Recent<number, FactRow>(CACHED_FACTS);

  constructor(
    private readonly scope: number,
    private lastSeq: number,
  ) {}

  /** Keeps up with a batch that was just written. */
  absorb({ cursor, facts, revisedFacts }: ChangeBatch): void {
    this.lastSeq = cursor.seq;
    for (const fact of facts) this.index?.add(fact, indexedTerms(fact));
    for (const { seq, validTo } of revisedFacts) {
      this.index?.revise(seq, validTo);
      this.rows.delete(seq);
    }
  }

  exact(connection: Connection, search: Search & { nameKeys: string[] }): Fact[] {
    const terms = [...new Set(search.nameKeys)].map(nameTerm);
    const matches = this.indexFor(connection, terms).best(terms, search, () => 1);
    return this.withFacts(connection, matches).map(({ fact }) => fact);
  }

  keyword(connection: Connection, search: Search & { terms: string[] }): ScoredFact[] {
    const terms = [...new Set(search.terms)];
    const rarity = (facts: number): number => Math.log(1 + this.lastSeq / facts);
    return this.withFacts(connection, this.indexFor(connection, terms).best(terms, search, rarity));
  }

  nearest(
    connection: Connection,
    { model, vector, at, limit }: Search & { model: string; vector: Float32Array },
  ): ScoredFact[] {
    const type = `FLOAT[${vector.length}]`;
    const matches = connection.rows<Match>(
      `MATCH (e:Embedding) WHERE e.scope = $scope AND e.model = $model
       WITH e.fact AS id, array_inner_product(CAST(e.vector AS ${type}), CAST($vector AS ${type})) AS score
       MATCH (f:Fact {id: id}) WHERE f.valid_from <= $at AND (f.valid_to IS NULL OR f.valid_to > $at)
       RETURN f.seq AS seq, score ORDER BY score DESC, seq DESC LIMIT $most`,
      { scope: this.scope, model, vector: `[${vector.join(',')}]`, at, most: limit },
    );
    return this.withFacts(connection, matches);
  }

  history(connection: Connection, entityId: string): Fact[] {
    return connection
      .rows<FactRow>(
        `MATCH (f:Fact) WHERE f.scope = $scope AND f.entity_id = $entityId RETURN ${FACT_COLUMNS}`,
        { scope: this.scope, entityId },
      )
      .map(toFact)
      .sort((a, b) => a.validFrom - b.validFrom || a.seq - b.seq);
  }

  /** An index that holds at least the facts with these terms. */
  private indexFor(connection: Connection, terms: string[]): TermIndex {
    if (terms.length === 0) return new TermIndex();
    if (this.index) return this.index;
    if (terms.length <= MAX_SCANNED_TERMS && this.scans++ < SCANS_BEFORE_LOADING) {
      return this.load(connection, terms);
    }
    return (this.index = this.load(connection));
  }

  private load(connection: Connection, only?: string[]): TermIndex {
    const index = new TermIndex();
    const wanted = only?.map((term) => ` ${term} `) ?? [];
    const filter = wanted.map((_, at) => `contains(f.terms, $t${at})`).join(' OR ') || 'true';
    const values = Object.fromEntries(wanted.map((term, at) => [`t${at}`, term]));
    for (let after = 0; after < this.lastSeq; after += LOAD_EVENTS) {
      const rows = connection.rows<Validity & { seq: number; terms: string }>(
        `MATCH (f:Fact) WHERE f.id > $after AND f.id <= $after + ${LOAD_EVENTS} AND (${filter})
         RETURN f.seq AS seq, f.valid_from AS validFrom, f.valid_to AS validTo, f.terms AS terms`,
        { ...values, after: seqKey(this.scope, after) },
      );
      for (const row of rows) {
        const terms = only?.filter((_, at) => row.terms.includes(wanted[at] ?? ''));
        index.add(row, terms ?? row.terms.trim().split(' '));
      }
    }
    return index;
  }

  private withFacts(connection: Connection, matches: Match[]): ScoredFact[] {
    return matches.map(({ seq, score }) => {
      const row = this.rows.get(seq, () => {
        const [found] = connection.rows<FactRow>(
          `MATCH (f:Fact {id: $id}) RETURN ${FACT_COLUMNS}`,
          { id: seqKey(this.scope, seq) },
        );
        if (!found) throw new Error(`The fact of event ${seq} is missing.`);
        return found;
      });
      return { fact: toFact(row), score };
    });
  }
}
