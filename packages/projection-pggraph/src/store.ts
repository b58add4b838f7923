import { ZaxyError } from '@zaxy/eventloom';
import type { Database, SettingReader, Sql } from '@zaxy/postgres';
import type { ChangeBatch, Fact, Hop, ProjectionStore, Scope, ScoredFact } from '@zaxy/projection';
import type { Search, StoreCursor, StoreStatus, Traversal, VectorBatch } from '@zaxy/projection';
import { enableExtensions, stateOf, type Extensions } from './capabilities.js';
import { GraphExtension } from './extension.js';
import { findExact, history, searchKeyword } from './search.js';
import { openDatabase, traversalMode } from './settings.js';
import { scopeStatus } from './status.js';
import { traverse } from './traverse.js';
import { createIndex, needsIndex, searchVector, storeVectors } from './vectors.js';
import { applyBatch, emptyScope, readCursor } from './write.js';

/** Emptying a large scope, or adding a batch to an HNSW index, takes far longer than a query. */
const WRITE_DEADLINE_MS = 120_000;

export class PgGraphStore implements ProjectionStore {
  private readonly database: Database;
  private readonly extension: GraphExtension | undefined;
  private extensions: Extensions | undefined;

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
    if (!cursor) this.extensions = undefined;
    return cursor;
  }

  async apply(scope: Scope, batch: ChangeBatch): Promise<boolean> {
    const extensions = await this.can();
    return this.write(scope.id, (sql) => applyBatch(sql, scope, batch, extensions));
  }

  async applyVectors(scope: Scope, batch: VectorBatch): Promise<void> {
    const schema = await this.requireVectors();
    const dimension = batch.vectors[0]?.vector.length;
    if (dimension && (await needsIndex(this.database.query, batch.model))) {
      await this.write('vector indexes', (sql) => createIndex(sql, schema, batch.model, dimension));
    }
    await this.write(scope.id, (sql) => storeVectors(sql, schema, scope, batch));
  }

  findExact(scope: Scope, search: Search & { nameKeys: string[] }): Promise<Fact[]> {
    return this.database.read((sql) => findExact(sql, scope, search));
  }

  async searchKeyword(scope: Scope, search: Search & { terms: string[] }): Promise<ScoredFact[]> {
    const extensions = await this.can();
    return this.database.read((sql) => searchKeyword(sql, scope, search, extensions));
  }

  async searchVector(
    scope: Scope,
    search: Search & { model: string; vector: Float32Array },
  ): Promise<ScoredFact[]> {
    const schema = await this.requireVectors();
    return this.database.read((sql) => searchVector(sql, schema, scope, search));
  }

  async traverse(scope: Scope, traversal: Traversal): Promise<Hop[]> {
    const hops = await this.extension?.traverse(scope, traversal);
    return hops ?? this.database.read((sql) => traverse(sql, scope, traversal));
  }

  history(scope: Scope, entityId: string): Promise<Fact[]> {
    return this.database.read((sql) => history(sql, scope, entityId));
  }

  status(scope: Scope): Promise<StoreStatus> {
    return this.database.read((sql) => scopeStatus(sql, scope));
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

  private async can(): Promise<Extensions> {
    return (this.extensions ??= await enableExtensions(this.database));
  }

  /** Returns pgvector's schema. */
  private async requireVectors(): Promise<string> {
    const { pgvector } = await this.can();
    if (pgvector) return pgvector;
    const { schema, isUsable } = await stateOf(this.database.query, 'vector');
    const problem = schema ? 'has pgvector, but this user cannot use it' : 'has no pgvector';
    const step = !schema
      ? 'Install pgvector, run CREATE EXTENSION vector as a superuser'
      : isUsable
        ? "Run `zaxy pg status` once as the tables' owner"
        : `Grant the user USAGE on the schema ${schema}`;
    throw new ZaxyError(
      'backend_unavailable',
      `${this.database.location} ${problem}, so facts are not searched by meaning.`,
      { remediation: `${step}, and restart Zaxy.` },
    );
  }
}
