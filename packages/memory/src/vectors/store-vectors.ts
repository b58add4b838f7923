import type { EventLog } from '@zaxy/eventloom';
import { scopeOf, type Ledger, type ProjectionStore, type VectorBatch } from '@zaxy/projection';
import { PassageTable } from '@zaxy/retrieval';
import { dequantise, isStatedFact, normalise, spaceName } from '@zaxy/retrieval/vectors';
import type { VectorFile } from '@zaxy/retrieval/vectors';
import { presentOf } from '../base/present.js';
import { erasureMark } from './erasure-mark.js';

const BATCH_FACTS = 500;
/** Another host may have reset the store or brought another model. Asking costs a few counts. */
const STATUS_LIFETIME_MS = 30_000;

/** A store holds one vector for a fact: the mean of its chunks. */
function meanOf({ matrix }: VectorFile, rows: readonly number[]): Float32Array {
  const sum = new Float32Array(matrix.dimension);
  for (const row of rows)
    dequantise(matrix.row(row)).forEach((value, at) => (sum[at] = (sum[at] ?? 0) + value));
  return normalise(sum);
}

/** Stops before the first fact that has no vector yet. */
function batchAfter(seq: number, file: VectorFile, table: PassageTable): VectorBatch {
  const batch: VectorBatch = { model: spaceName(file.space), throughSeq: seq, vectors: [] };
  for (let next = seq + 1; next <= table.lastSeq && batch.vectors.length < BATCH_FACTS; next++) {
    if (!isStatedFact(table, next)) continue;
    const rows = file.passages.get(next);
    if (!rows) break;
    if (rows.length > 0) batch.vectors.push({ seq: next, vector: meanOf(file, rows) });
    batch.throughSeq = next;
  }
  return batch;
}

/** The vectors of stated facts in the backend, where every host that shares it can search them. */
export class StoreVectors {
  private known = { key: '', until: 0, throughSeq: 0, others: [] as string[] };

  constructor(private readonly log: EventLog) {}

  /** Gives a level store the vectors that it lacks. Returns the other models that it holds. */
  async level(store: ProjectionStore, file: VectorFile, ledger: Ledger): Promise<string[]> {
    const scope = await scopeOf(this.log);
    if (!scope) return [];
    const model = spaceName(file.space);
    const key = JSON.stringify([scope.id, model, erasureMark(ledger)]);
    const table = PassageTable.of(ledger);
    const isFresh = key === this.known.key && performance.now() <= this.known.until;
    const next = isFresh ? batchAfter(this.known.throughSeq, file, table).vectors[0] : undefined;
    if (isFresh && !next) return this.known.others;
    // Going on after another process has reset the store would mark the lost vectors as held, for
    // good. A search that finds any is cheaper than the status, which counts the whole graph.
    const search = next && { model, vector: next.vector, at: presentOf(ledger), limit: 1 };
    if (!search || (await store.searchVector(scope, search)).length === 0) {
      const { vectors } = await store.status(scope);
      this.known = {
        key,
        until: performance.now() + STATUS_LIFETIME_MS,
        throughSeq: vectors.find((each) => each.model === model)?.throughSeq ?? 0,
        others: vectors.map((each) => each.model).filter((other) => other !== model),
      };
    }
    const { known } = this;
    for (;;) {
      const batch = batchAfter(known.throughSeq, file, table);
      if (batch.vectors.length === 0) return known.others;
      await store.applyVectors(scope, batch);
      known.throughSeq = Math.max(known.throughSeq, batch.throughSeq);
    }
  }
}
