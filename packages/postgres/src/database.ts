import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { ZaxyError, type ErrorCode } from '@zaxy/eventloom';
import { Connections, type Sql } from './connection.js';
import { explain, explainUnknownOutcome, isConnectionLost, NoAnswer } from './failure.js';
import { sqlStateOf, type Subject } from './failure.js';
import { migrate, pendingMigrations, type Schema } from './migrate.js';
import { protectExisting } from './protect.js';
import type { SettingReader } from './setting-reader.js';
import { connectionSettings, locationOf } from './settings.js';
import type { TlsChoice } from './tls-choice.js';

export interface DatabaseOptions {
  url: string;
  /** The setting that holds the URL, for errors to name. */
  urlName: string;
  setting: SettingReader;
  schema: Schema;
  /** The code of the errors that say the database failed. */
  unavailableCode: ErrorCode;
  /** How long one statement may take. Default: ten seconds. */
  deadlineMs?: number;
}

export interface TransactionOptions {
  /** Transactions that name the same lock run one at a time, across all hosts. */
  lock: string;
  deadlineMs?: number;
}

const MIGRATION: TransactionOptions = { lock: 'migrations', deadlineMs: 600_000 };
/** A host that hangs inside a transaction loses its lock after this long. */
const ABANDONED_AFTER_MS = 8000;
const RETRY_PAUSE_MS = 100;
const UNDEFINED_TABLE = '42P01';

/** Compiling a query that the planner overestimates takes far longer than running it. */
const TRANSACTION_SETTINGS = `SET LOCAL jit = off;
  SET LOCAL idle_in_transaction_session_timeout = ${ABANDONED_AFTER_MS}`;

/** A database that is connected to and migrated on first use, and again after any failure to. */
export class Database {
  /** Never holds a password. */
  readonly location: string;
  private readonly subject: Subject;
  private readonly deadlineMs: number;
  private connections: Connections | undefined;
  private migrated: Promise<void> | undefined;
  private closed = false;

  constructor(private readonly options: DatabaseOptions) {
    const { url, urlName, unavailableCode, deadlineMs = 10_000 } = options;
    this.location = locationOf(url);
    this.subject = { location: this.location, urlName, unavailableCode };
    this.deadlineMs = deadlineMs;
  }

  /** Runs one statement that is safe to repeat. */
  readonly query: Sql = (text, values) => this.use((sql) => sql(text, values));

  /** Runs `work` on one connection. It must be safe to repeat, and leave no transaction open. */
  use<T>(work: (sql: Sql) => Promise<T>): Promise<T> {
    return this.whenMigrated(() => this.reconnecting(this.deadlineMs, work));
  }

  /** @internal Runs `work` in a transaction that only reads, where `SET LOCAL` holds. */
  read<T>(work: (sql: Sql) => Promise<T>): Promise<T> {
    return this.use(async (sql) => {
      await sql(`BEGIN ISOLATION LEVEL READ COMMITTED READ ONLY; ${TRANSACTION_SETTINGS}`);
      const result = await work(sql);
      await sql('COMMIT');
      return result;
    });
  }

  /**
   * Commits `work` durably. When the connection breaks, `work` runs again under the lock, where
   * it can see for certain whether its last run was committed.
   */
  transaction<T>(options: TransactionOptions, work: (sql: Sql) => Promise<T>): Promise<T> {
    return this.whenMigrated(() => this.commit(options, work));
  }

  /** @internal How the last connection was made. A server behind a pooler cannot tell. */
  transport(): { urlName: string; encrypted: boolean; tls: TlsChoice } {
    const { isEncrypted: encrypted, settings } = this.connect();
    return { urlName: this.subject.urlName, encrypted, tls: settings.tls };
  }

  async close(): Promise<void> {
    const { connections } = this;
    [this.closed, this.connections] = [true, undefined];
    await connections?.close();
  }

  private connect(): Connections {
    if (this.closed) throw new Error('the connection has been closed');
    const { url, urlName, setting } = this.options;
    return (this.connections ??= new Connections(connectionSettings(url, urlName, setting)));
  }

  private async whenMigrated<T>(action: () => Promise<T>, mayRetry = true): Promise<T> {
    try {
      await (this.migrated ??= this.migrate().catch((error: unknown) => {
        this.migrated = undefined;
        throw error;
      }));
      return await action();
    } catch (error) {
      if (!mayRetry || sqlStateOf(error) !== UNDEFINED_TABLE) throw explain(error, this.subject);
      // The database was replaced while we ran.
      this.migrated = undefined;
      return this.whenMigrated(action, false);
    }
  }

  private async migrate(): Promise<void> {
    const { schema } = this.options;
    const pending = await this.reconnecting(this.deadlineMs, (sql) =>
      pendingMigrations(sql, schema),
    );
    if (pending.length > 0) await this.commit(MIGRATION, (sql) => migrate(sql, schema));
    await protectExisting(
      (text, values) => this.reconnecting(this.deadlineMs, (sql) => sql(text, values)),
      (work) => this.commit({ lock: MIGRATION.lock }, work),
    );
  }

  private async reconnecting<T>(deadlineMs: number, work: (sql: Sql) => Promise<T>): Promise<T> {
    const connections = this.connect();
    // After a restart, every connection in the pool may be dead.
    for (let retries = connections.settings.max; ; retries--) {
      try {
        return await connections.use(deadlineMs, work);
      } catch (error) {
        if (retries === 0 || !isConnectionLost(error)) throw error;
      }
    }
  }

  private async commit<T>(options: TransactionOptions, work: (sql: Sql) => Promise<T>): Promise<T> {
    const { lock, deadlineMs = this.deadlineMs } = options;
    const patienceMs = this.connect().settings.connectionTimeoutMillis;
    let unansweredAt: number | undefined;
    const attempt = async (sql: Sql): Promise<T> => {
      await sql(begin(lock, deadlineMs));
      const result = await work(sql);
      await sql('COMMIT').catch((error: unknown) => {
        if (error instanceof NoAnswer || isConnectionLost(error)) unansweredAt ??= Date.now();
        throw error;
      });
      return result;
    };

    while (true) {
      try {
        return await this.reconnecting(deadlineMs, attempt);
      } catch (error) {
        if (unansweredAt === undefined || error instanceof ZaxyError) throw error;
        // Only the server knows what became of that commit, so it is worth waiting for.
        if (this.closed || Date.now() - unansweredAt > patienceMs) {
          throw explainUnknownOutcome(error, this.subject);
        }
        await sleep(RETRY_PAUSE_MS);
      }
    }
  }
}

/** One round trip, and nothing that outlasts the transaction, so PgBouncer may sit between. */
function begin(lock: string, deadlineMs: number): string {
  const key = createHash('sha256').update(`zaxy ${lock}`).digest().readBigInt64BE();
  return `BEGIN ISOLATION LEVEL READ COMMITTED;
    SET LOCAL lock_timeout = ${Math.ceil(deadlineMs * 0.9)};
    ${TRANSACTION_SETTINGS};
    SELECT set_config('synchronous_commit', 'on', true)
      WHERE current_setting('synchronous_commit') = 'off';
    SELECT pg_advisory_xact_lock(${key})`;
}
