import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { FileLog, formatTime, type EventDraft } from '@zaxy/eventloom';
import { LogIndex } from '@zaxy/segments';
import { ledgerIndexer } from '../ledger/indexer.js';
import { Ledger } from '../ledger/ledger.js';
import type { EntityRef } from '../model.js';
import { catchUp, scopeOf } from '../store/catch-up.js';
import type { ProjectionStore, Scope } from '../store/contract.js';

/** Midnight on the nth day of the suite's calendar. */
export const day = (n: number): number => Date.UTC(2025, 0, 1 + n);

export function draft(type: string, payload: Record<string, unknown>, onDay = 0): EventDraft {
  return { type, actor: 'agent', payload: { ...payload, observed_at: formatTime(day(onDay)) } };
}

export function edge(source: EntityRef, type: string, target: EntityRef): Record<string, unknown> {
  const end = ({ name, type: entityType }: EntityRef): unknown => ({
    name,
    entity_type: entityType,
  });
  return {
    source: end(source),
    target: end(target),
    relation_type: type,
    confidence: 0.75,
    inference_method: 'test',
  };
}

/** A real log and ledger in a scratch folder. Its first event, which yields no fact, is unique. */
export class TestSession {
  private constructor(
    private readonly directory: string,
    readonly log: FileLog,
    private readonly index: LogIndex,
    readonly scope: Scope,
    public ledger: Ledger,
  ) {}

  static async create(): Promise<TestSession> {
    const directory = mkdtempSync(join(tmpdir(), 'zaxy-conformance-'));
    const log = new FileLog(directory, 'shared-name');
    await log.append([draft('hook.heartbeat', { nonce: randomUUID() })]);
    const index = new LogIndex(log, {
      directory: join(directory, 'index'),
      indexers: [ledgerIndexer],
    });
    const ledger = await index.use((map) => new Ledger(map, log.session));
    return new TestSession(directory, log, index, (await scopeOf(log)) as Scope, ledger);
  }

  async record(...drafts: EventDraft[]): Promise<void> {
    await this.log.append(drafts);
    this.ledger = await this.index.use((map) => new Ledger(map, this.log.session));
  }

  project(store: ProjectionStore, batchEvents?: number): Promise<void> {
    return catchUp(store, this.scope, this.log, this.ledger, { batchEvents });
  }

  remove(): void {
    this.index.close();
    rmSync(this.directory, { recursive: true, force: true });
  }
}
