import { Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { NoAnswer } from './failure.js';
import type { ConnectionSettings } from './settings.js';

/** Runs SQL and returns its rows. A `bigint` column arrives as a number. */
export type Sql = <Row = never>(text: string, values?: readonly unknown[]) => Promise<Row[]>;

/** How long `close` lets connections say goodbye. A frozen server never answers. */
const GOODBYE_MS = 50;

/** Compiling a query that the planner overestimates takes far longer than running it. */
const NO_JIT = 'SET jit = off';

/** The driver's pool, with the deadlines that it lacks. */
export class Connections {
  private readonly pool: pg.Pool;
  private readonly prepared = new WeakSet<pg.PoolClient>();
  private readonly sockets = new Set<Socket>();

  constructor(readonly settings: ConnectionSettings) {
    const types = new pg.TypeOverrides();
    types.setTypeParser(pg.types.builtins.INT8, Number);
    this.pool = new pg.Pool({
      ...settings,
      types,
      keepAlive: true,
      allowExitOnIdle: true,
      stream: () => this.newSocket(),
    });
    // A broken connection leaves the pool and fails its statement. Unheard, it ends the process.
    const heard = (): void => undefined;
    this.pool.on('error', heard).on('connect', (client) => client.on('error', heard));
  }

  /** Lends a connection. After a failure it is closed, which also rolls back and unlocks. */
  async use<T>(deadlineMs: number, work: (sql: Sql) => Promise<T>): Promise<T> {
    const client = await this.pool.connect();
    let failed = true;
    try {
      if (!this.prepared.has(client)) await within(deadlineMs, client.query(NO_JIT));
      this.prepared.add(client);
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
    await Promise.race([this.pool.end(), sleep(GOODBYE_MS, undefined, { ref: false })]);
    for (const socket of this.sockets) socket.destroy();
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
