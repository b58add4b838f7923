/* eslint-disable @typescript-eslint/no-unsafe-class-instance-assignment -- the driver declares its options as classes */
import { setTimeout as sleep } from 'node:timers/promises';
import { systemCodeOf } from '@zaxy/eventloom';
import neo4j, { type Driver, type Result, type Session } from 'neo4j-driver';
import { toFailure } from './failure.js';
import type { Neo4jSettings } from './settings.js';

/** Runs one statement. Send whole numbers as bigints: the driver sends a number as a float. */
export type Cypher = <Row>(text: string, values?: Record<string, unknown>) => Promise<Row[]>;

export interface Deadlines {
  connectMs: number;
  readMs: number;
  /** Covers the wait for another process's batch, and a server that is still warming up. */
  writeMs: number;
}

// Left to itself the driver hangs for ever on a frozen server, and retries a stopped one for a minute.
const DEADLINES: Deadlines = { connectMs: 10_000, readMs: 20_000, writeMs: 60_000 };
const CLOSE_MS = 200;
const TRIES_AFTER_CONFLICT = 8;
/** The second try finds a new connection after a restart, or a cluster's new leader. */
const TRIES_AFTER_OUTAGE = 2;

async function rowsOf<Row>(result: Result): Promise<Row[]> {
  return (await result).records.map((record) => record.toObject() as Row);
}

function triesFor(error: unknown): number {
  const code = systemCodeOf(error) ?? '';
  // Of two processes that create an index at once, one fails, in spite of IF NOT EXISTS.
  if (code.includes('.Schema.')) return TRIES_AFTER_CONFLICT;
  if (!neo4j.isRetryableError(error)) return 1;
  return code.includes('.Transaction.') ? TRIES_AFTER_CONFLICT : TRIES_AFTER_OUTAGE;
}

async function within<T>(work: Promise<T>, ms: number, late: () => T): Promise<T> {
  const settled = new AbortController();
  try {
    return await Promise.race([
      work,
      sleep(ms, null, { signal: settled.signal, ref: false }).then(late),
    ]);
  } finally {
    settled.abort();
  }
}

/** A pool of connections to one server, on which no call outlasts its deadline. */
export class Connection {
  private driver: Driver | undefined;

  constructor(
    private readonly settings: Neo4jSettings,
    private readonly deadlines = DEADLINES,
  ) {}

  readonly read: Cypher = (text, values) => {
    const timeout = this.deadlines.readMs;
    return this.inSession(timeout, (session) => rowsOf(session.run(text, values, { timeout })));
  };

  /** Runs the work in one transaction, and again from the start if that meets a conflict. */
  write<T>(work: (cypher: Cypher) => Promise<T>): Promise<T> {
    const timeout = this.deadlines.writeMs;
    return this.inSession(timeout, async (session) => {
      const transaction = await session.beginTransaction({ timeout });
      const result = await work((text, values) => rowsOf(transaction.run(text, values)));
      await transaction.commit();
      return result;
    });
  }

  async close(): Promise<void> {
    const { driver } = this;
    this.driver = undefined;
    if (driver) await within(driver.close(), CLOSE_MS, () => undefined);
  }

  private connect(): Driver {
    const { uri, user, password, tls } = this.settings;
    return neo4j.driver(
      uri,
      password === undefined ? undefined : neo4j.auth.basic(user, password),
      {
        ...tls,
        connectionTimeout: this.deadlines.connectMs,
        connectionAcquisitionTimeout: this.deadlines.connectMs,
        disableLosslessIntegers: true,
        telemetryDisabled: true,
      },
    );
  }

  private async inSession<T>(
    deadlineMs: number,
    work: (session: Session) => Promise<T>,
  ): Promise<T> {
    const driver = (this.driver ??= this.connect());
    const attempt = async (tried: number): Promise<T> => {
      // Reads also go to a cluster's leader, so that they see every process's writes.
      const session = driver.session({ database: this.settings.database });
      try {
        return await work(session);
      } catch (error) {
        if (tried >= triesFor(error) || driver !== this.driver) throw error;
      } finally {
        await session.close();
      }
      await sleep(Math.random() * 10 * 2 ** tried);
      return attempt(tried + 1);
    };
    const late = new Error(`no answer within ${deadlineMs} ms`);
    try {
      return await within(attempt(1), deadlineMs, () => {
        throw late;
      });
    } catch (error) {
      if (error === late && driver === this.driver) await this.close();
      throw toFailure(error, this.settings);
    }
  }
}
