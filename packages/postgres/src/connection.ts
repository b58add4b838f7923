import { Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '@zaxy/eventloom';
import pg from 'pg';
import { channelBindingOptions } from './channel-binding.js';
import { NoAnswer, sqlStateOf } from './failure.js';
import type { ConnectionSettings } from './settings.js';
import { allowsPlainText } from './tls-choice.js';

/** Runs SQL and returns its rows. A `bigint` column arrives as a number. */
export type Sql = <Row = never>(text: string, values?: readonly unknown[]) => Promise<Row[]>;

/** How long `close` lets connections say goodbye. A frozen server never answers. */
const GOODBYE_MS = 50;

/** The server has no TLS, or its pg_hba.conf has no line for this kind of connection. */
const refusesTransport = (error: unknown): boolean =>
  sqlStateOf(error) === '28000' || messageOf(error).includes('does not support SSL');

/** The driver's pool, with the deadlines and the `sslmode=prefer` that it lacks. */
export class Connections {
  /** With TLS and without, where either will do. The one that last connected is `current`. */
  private readonly pools: pg.Pool[];
  private current: pg.Pool;
  private readonly sockets = new Set<Socket>();

  constructor(readonly settings: ConnectionSettings) {
    this.current = this.newPool(settings.ssl);
    this.pools = [this.current, ...(allowsPlainText(settings.tls) ? [this.newPool(false)] : [])];
  }

  get isEncrypted(): boolean {
    return Boolean(this.current.options.ssl);
  }

  /** Lends a connection. After a failure it is closed, which also rolls back and unlocks. */
  async use<T>(deadlineMs: number, work: (sql: Sql) => Promise<T>): Promise<T> {
    const client = await this.connect();
    let failed = true;
    try {
      const result = await work(async <Row>(text: string, values: readonly unknown[] = []) => {
        const reply = await within(deadlineMs, client.query(text, [...values]));
        // Several statements in one text give one result each.
        return ([reply].flat().at(-1)?.rows ?? []) as Row[];
      });
      failed = false;
      return result;
    } finally {
      client.release(failed);
    }
  }

  async close(): Promise<void> {
    const ended = Promise.all(this.pools.map((pool) => pool.end()));
    await Promise.race([ended, sleep(GOODBYE_MS, undefined, { ref: false })]);
    for (const socket of this.sockets) socket.destroy();
  }

  private async connect(): Promise<pg.PoolClient> {
    const other = this.pools.find((pool) => pool !== this.current);
    try {
      return await this.current.connect();
    } catch (error) {
      if (!other || !refusesTransport(error)) throw error;
      const client = await other.connect();
      this.current = other;
      return client;
    }
  }

  private newPool(ssl: ConnectionSettings['ssl']): pg.Pool {
    const types = new pg.TypeOverrides();
    types.setTypeParser(pg.types.builtins.INT8, Number);
    const pool = new pg.Pool({
      ...this.settings,
      ...(ssl && channelBindingOptions(this.settings.tls.channelBinding)),
      ssl,
      types,
      keepAlive: true,
      allowExitOnIdle: true,
      stream: () => this.newSocket(),
    });
    // A broken connection leaves the pool and fails its statement. Unheard, it ends the process.
    const heard = (): void => undefined;
    return pool.on('error', heard).on('connect', (client) => client.on('error', heard));
  }

  private newSocket(): Socket {
    const socket = new Socket();
    this.sockets.add(socket);
    return socket.once('close', () => this.sockets.delete(socket));
  }
}

function within<T>(deadlineMs: number, reply: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    // If this process was the busy one, the reply is waiting to be read: give it one turn.
    const giveUp = (): void => reject(new NoAnswer(`no answer within ${deadlineMs} ms`));
    const timer = setTimeout(() => setImmediate(giveUp), deadlineMs);
    void reply.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
