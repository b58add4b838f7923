import { ZaxyError } from '@zaxy/eventloom';
import type { Database, SettingReader, Sql } from '@zaxy/postgres';
import type { ChangeBatch, Fact, Hop, ProjectionStore, Scope, ScoredFact } from '@zaxy/projection';
import type { Search, StoreCursor, StoreStatus, Traversal, VectorBatch } from '@zaxy/projection';
import { enableCapabilities, type Capabilities } from './capabilities.js';
import { GraphExtension } from './extension.js';
import { findExact, history, searchKeyword } from './search.js';
import { openDatabase, traversalMode } from './settings.js';
import { scopeStatus } from './status.js';
import { traverse } from './traverse.js';
import { createIndex, hasIndex, searchVector, storeVectors } from './vectors.js';
import { applyBatch, emptyScope, readCursor } from './write.js';

/** Emptying a large scope, or adding a batch to an HNSW index, takes far longer than a query. */
const WRITE_DEADLINE_MS = 120_000;

export class PgGraphStore implements ProjectionStore {
  private readonly database: Database;
  private readonly extension: GraphExtension | undefined;
  private capabilities: Capabilities | undefined;

  constructor(setting: SettingReader) {
    this.database = openDatabase(setting);
    if (traversalMode(setting) === 'extension') this.extension = new GraphExtension(this.database);
  }

  async setUp(): Promise<void> {
    await this.can();
  }

  async cursor(scope: Scope): Promise<StoreCursor | null> {
    const cursor = await readCursor(this.database.query, scope);
    // An empty scope may mean a new database, where the extensions are yet to be added.
    if (!cursor) this.capabilities = undefined;
    return cursor;
  }

  async apply(scope: Scope, batch: ChangeBatch): Promise<boolean> {
    const capabilities = await this.can();
    return this.write(scope.id, (sql) => applyBatch(sql, scope, batch, capabilities));
  }

  async applyVectors(scope: Scope, batch: VectorBatch): Promise<void> {
    await this.requireVectors();
    const dimension = batch.vectors[0]?.vector.length;
    if (dimension && !(await hasIndex(this.database.query, batch.model))) {
      await this.write('vector indexes', (sql) => createIndex(sql, batch.model, dimension));
    }
    await this.write(scope.id, (sql) => storeVectors(sql, scope, batch));
  }

  findExact(scope: Scope, search: Search & { nameKeys: string[] }): Promise<Fact[]> {
    return findExact(this.database.query, scope, search);
  }

  async searchKeyword(scope: Scope, search: Search & { terms: string[] }): Promise<ScoredFact[]> {
    return searchKeyword(this.database.query, scope, search, await this.can());
  }

  async searchVector(
    scope: Scope,
    search: Search & { model: string; vector: Float32Array },
  ): Promise<ScoredFact[]> {
    await this.requireVectors();
    return this.database.use((sql) => searchVector(sql, scope, search));
  }

  async traverse(scope: Scope, traversal: Traversal): Promise<Hop[]> {
    const hops = await this.extension?.traverse(scope, traversal);
    return hops ?? traverse(this.database.query, scope, traversal);
  }

  history(scope: Scope, entityId: string): Promise<Fact[]> {
    return history(this.database.query, scope, entityId);
  }

  status(scope: Scope): Promise<StoreStatus> {
    return scopeStatus(this.database.query, scope);
  }

  reset(scope: Scope): Promise<void> {
    return this.write(scope.id, (sql) => emptyScope(sql, scope));
  }

  close(): Promise<void> {
    return this.database.close();
  }

  private write<T>(lock: string, work: (sql: Sql) => Promise<T>): Promise<T> {
    return this.database.transaction(
      { lock: `graph ${lock}`, deadlineMs: WRITE_DEADLINE_MS },
      work,
    );
  }

  private async can(): Promise<Capabilities> {
    return (this.capabilities ??= await enableCapabilities(this.database));
  }

  private async requireVectors(): Promise<void> {
    if ((await this.can()).pgvector) return;
    throw new ZaxyError(
      'backend_unavailable',
      `${this.database.location} has no pgvector, so facts are not searched by meaning.`,
      {
        remediation:
          'Install pgvector, run CREATE EXTENSION vector as a superuser, and restart Zaxy.',
      },
    );
  }
}
