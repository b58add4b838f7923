import { nameKey, toEntity } from '@zaxy/projection';
import type { Entity, Fact, Hop, Ledger, ProjectionStore, Scope } from '@zaxy/projection';
import type { Question } from '../question.js';
import { traced, type Tracer } from '../tracer.js';
import { withReasons } from './reasons.js';

const EXACT_LIMIT = 10;
/** The passage index finds the same facts, and ranks them. Reading more only costs time. */
const KEYWORD_LIMIT = 10;
const TRAVERSAL = {
  depth: 3,
  limit: 60,
  excludeTypes: ['actor', 'session', 'conversation', 'user'],
};
/** What is left of a match's strength after one edge. */
const DECAY = 0.7;

export type GraphStore = Pick<ProjectionStore, 'findExact' | 'searchKeyword' | 'traverse'>;

export interface GraphMatch {
  exact: Fact[];
  keyword: Fact[];
  /** By event: how strongly it is linked to a match, from 0 to 1. */
  linked: Map<number, number>;
}

export interface GraphQuery {
  scope: Scope;
  ledger: Ledger;
  question: Question;
  /** The question's terms that are worth a search. */
  terms: string[];
  at: number;
  /** Entities that match the question's words, by id, with their strength from 0 to 1. */
  seeds: ReadonlyMap<string, number>;
}

/** Passes each seed's strength along the hops. Twice, as a strong seed may lift a weak one. */
function spread(
  hops: readonly Hop[],
  seeds: ReadonlyMap<string, number>,
  { ledger, at }: GraphQuery,
): Map<number, number> {
  const strengths = new Map(seeds);
  const reached = new Map<string, { entity: Entity; strength: number }>();
  for (const { relation } of [...hops, ...hops]) {
    const strengthOf = ({ id }: { id: string }): number => strengths.get(id) ?? 0;
    const { source, target } = relation;
    const [near, far] =
      strengthOf(source) >= strengthOf(target) ? [source, target] : [target, source];
    const strength = strengthOf(near) * DECAY * Math.sqrt(relation.inference?.confidence ?? 1);
    strengths.set(far.id, Math.max(strength, strengthOf(far)));
    if (strength >= (reached.get(far.id)?.strength ?? 0))
      reached.set(far.id, { entity: far, strength });
  }
  const linked = new Map<number, number>();
  for (const { entity, strength } of reached.values()) {
    const seq = ledger.holding(entity, at)?.seq;
    if (seq !== undefined) linked.set(seq, strength);
  }
  return withReasons(linked, ledger);
}

/** The exact, keyword and traversal lanes. A store only finds candidates; it never scores them. */
export async function searchGraph(
  store: GraphStore,
  query: GraphQuery,
  tracer?: Tracer,
): Promise<GraphMatch> {
  const { scope, question, at } = query;
  const [exact, keyword] = await Promise.all([
    traced(tracer, 'lane.exact', () =>
      store.findExact(scope, { nameKeys: question.names.map(nameKey), at, limit: EXACT_LIMIT }),
    ),
    traced(tracer, 'lane.keyword', () =>
      store.searchKeyword(scope, {
        terms: query.terms,
        at,
        limit: KEYWORD_LIMIT,
      }),
    ),
  ]);
  const seeds = new Map(query.seeds);
  for (const { entity } of exact) seeds.set(entity.id, 1);
  // Files are only ever mentioned, so no fact carries their name.
  for (const name of question.names)
    if (/\w[./]\w/.test(name)) seeds.set(toEntity({ type: 'file', name }).id, 1);
  const hops =
    seeds.size === 0
      ? []
      : await traced(tracer, 'lane.traversal', () =>
          store.traverse(scope, { ...TRAVERSAL, at, start: [...seeds.keys()] }),
        );
  return { exact, keyword: keyword.map(({ fact }) => fact), linked: spread(hops, seeds, query) };
}
