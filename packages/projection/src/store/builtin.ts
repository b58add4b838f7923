import type { Ledger } from '../ledger/ledger.js';
import { holdsAt, type Fact, type Relation } from '../model.js';
import type { ChangeBatch, Hop, ProjectionStore, Scope, ScoredFact, Search } from './contract.js';
import type { StoreCursor, StoreStatus, Traversal, VectorBatch } from './contract.js';
import { walk } from './walk.js';

interface ScopeState {
  cursor: StoreCursor | null;
  vectors: Map<string, { throughSeq: number; bySeq: Map<number, Float32Array> }>;
}

function best(
  ledger: Ledger,
  scores: Iterable<[number, number]>,
  { at, limit }: Search,
): ScoredFact[] {
  const found: ScoredFact[] = [];
  for (const [seq, score] of [...scores].sort((a, b) => b[1] - a[1] || b[0] - a[0])) {
    if (found.length >= limit) break;
    const fact = ledger.fact(seq);
    if (fact && holdsAt(fact, at)) found.push({ fact, score });
  }
  return found;
}

function dot(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum += (a[at] ?? 0) * (b[at] ?? 0);
  return sum;
}

/**
 * The store that needs no backend. The ledger holds all that a batch would bring, so applying one
 * only moves the cursor up to which the ledger is read. Vectors are kept in memory.
 */
export class BuiltinStore implements ProjectionStore {
  private readonly scopes = new Map<string, ScopeState>();

  constructor(private readonly ledgerFor: (scope: Scope) => Ledger) {}

  /** A store that is level with this ledger, with no catching up. */
  static over(ledger: Ledger, scope: Scope): BuiltinStore {
    const store = new BuiltinStore(() => ledger);
    store.state(scope).cursor = { seq: ledger.upTo, hash: '', epoch: '' };
    return store;
  }

  setUp(): Promise<void> {
    return Promise.resolve();
  }

  cursor(scope: Scope): Promise<StoreCursor | null> {
    return Promise.resolve(this.state(scope).cursor);
  }

  apply(scope: Scope, { after, cursor }: ChangeBatch): Promise<boolean> {
    const state = this.state(scope);
    const follows = state.cursor?.hash === after?.hash && state.cursor?.epoch === after?.epoch;
    if (follows) state.cursor = cursor;
    return Promise.resolve(follows);
  }

  applyVectors(scope: Scope, { model, throughSeq, vectors }: VectorBatch): Promise<void> {
    const models = this.state(scope).vectors;
    const held = models.get(model) ?? { throughSeq, bySeq: new Map<number, Float32Array>() };
    for (const { seq, vector } of vectors) held.bySeq.set(seq, vector);
    models.set(model, { ...held, throughSeq: Math.max(held.throughSeq, throughSeq) });
    return Promise.resolve();
  }

  findExact(
    scope: Scope,
    { nameKeys, at, limit }: Search & { nameKeys: string[] },
  ): Promise<Fact[]> {
    const ledger = this.ledger(scope);
    const facts = [...new Set(nameKeys)].flatMap((key) => ledger.holdingByKey(key, at));
    return Promise.resolve(facts.sort((a, b) => b.seq - a.seq).slice(0, limit));
  }

  searchKeyword(scope: Scope, search: Search & { terms: string[] }): Promise<ScoredFact[]> {
    const ledger = this.ledger(scope);
    const scores = new Map<number, number>();
    for (const term of new Set(search.terms)) {
      const seqs = ledger.factsWithTerm(term);
      const rarity = Math.log(1 + ledger.upTo / seqs.length);
      for (const seq of seqs) scores.set(seq, (scores.get(seq) ?? 0) + rarity);
    }
    return Promise.resolve(best(ledger, scores, search));
  }

  searchVector(
    scope: Scope,
    search: Search & { model: string; vector: Float32Array },
  ): Promise<ScoredFact[]> {
    const vectors = this.state(scope).vectors.get(search.model)?.bySeq ?? [];
    const scores = Array.from(vectors, ([seq, vector]): [number, number] => [
      seq,
      dot(vector, search.vector),
    ]);
    return Promise.resolve(best(this.ledger(scope), scores, search));
  }

  traverse(scope: Scope, traversal: Traversal): Promise<Hop[]> {
    const ledger = this.ledger(scope);
    const { at, relationTypes, excludeTypes = [] } = traversal;
    const passes = (relation: Relation): boolean =>
      holdsAt(relation, at) &&
      (relationTypes?.includes(relation.type) ?? true) &&
      !excludeTypes.includes(relation.source.type) &&
      !excludeTypes.includes(relation.target.type);
    return walk(traversal, (ids, limit) => {
      const found: Relation[] = [];
      for (const relation of ledger.relationsOf(ids, excludeTypes)) {
        if (passes(relation) && found.push(relation) >= limit) break;
      }
      return found;
    });
  }

  history(scope: Scope, entityId: string): Promise<Fact[]> {
    return Promise.resolve(this.ledger(scope).history(entityId));
  }

  status(scope: Scope): Promise<StoreStatus> {
    const { cursor, vectors } = this.state(scope);
    return Promise.resolve({
      cursor,
      ...this.ledger(scope).counts(),
      vectors: Array.from(vectors, ([model, { throughSeq }]) => ({ model, throughSeq })),
    });
  }

  reset(scope: Scope): Promise<void> {
    this.scopes.delete(scope.id);
    return Promise.resolve();
  }

  close(): Promise<void> {
    return Promise.resolve();
  }

  private state({ id }: Scope): ScopeState {
    const state = this.scopes.get(id) ?? { cursor: null, vectors: new Map() };
    this.scopes.set(id, state);
    return state;
  }

  private ledger(scope: Scope): Ledger {
    const ledger = this.ledgerFor(scope);
    const seq = this.state(scope).cursor?.seq ?? 0;
    return seq === ledger.upTo ? ledger : ledger.asRecordedAt(seq);
  }
}
