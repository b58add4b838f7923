import { scratchDatabase, sql, unreliableRelay } from '@zaxy/tools/postgres';
import { ownPgBouncer, sharedServer } from '@zaxy/tools/servers';
import { describe, expect, it, onTestFinished } from 'vitest';
import { failureOf, open } from '../test/databases.js';

const server = sharedServer('postgres');

async function pooled(url, skip, options) {
  const pooler = await ownPgBouncer(url, options);
  if (!pooler) skip();
  onTestFinished(() => pooler.close());
  return pooler.url;
}

const SESSION_STATE = `SELECT pg_backend_pid() AS pid,
  ARRAY(SELECT name FROM pg_settings WHERE source = 'session' AND name <> 'application_name') AS settings,
  ARRAY(SELECT objid FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid()) AS locks,
  ARRAY(SELECT name FROM pg_prepared_statements) AS statements`;

describe.skipIf(!server)('behind PgBouncer in transaction mode', () => {
  it('leaves nothing on the connection that the next client gets', async ({ skip }) => {
    const url = await pooled(await scratchDatabase(server), skip);
    const before = await sql(url, SESSION_STATE);
    const database = open(url);
    const jit = (run) => run('SHOW jit');
    expect(await database.transaction({ lock: 'a' }, jit)).toEqual([{ jit: 'off' }]);
    expect(await database.read(jit)).toEqual([{ jit: 'off' }]);
    await database.query('SELECT $1::int', [1]);
    expect(await sql(url, SESSION_STATE)).toEqual(before);
  });

  it('keeps writers apart, whichever connection each one gets', async ({ skip }) => {
    const url = await pooled(await scratchDatabase(server), skip, { poolSize: 3 });
    const count = async (database) => {
      for (let turn = 0; turn < 10; turn++)
        await database.transaction({ lock: 'a' }, async (run) => {
          const [{ n }] = await run('SELECT count(*) AS n FROM things');
          await run('INSERT INTO things VALUES ($1)', [n]);
        });
    };
    await Promise.all(Array.from({ length: 6 }, () => count(open(url))));
    expect(await sql(url, 'SELECT count(DISTINCT n)::int FROM things')).toEqual([{ count: 60 }]);
  });

  it('finds out what became of a commit when the pooler loses its server', async ({ skip }) => {
    const relay = await unreliableRelay(await scratchDatabase(server));
    const database = open(await pooled(relay.url, skip));
    await database.query('SELECT 1');
    const insertOnce = (run) => run('INSERT INTO things SELECT 1 WHERE NOT EXISTS (TABLE things)');
    await Promise.all([
      relay.cutNextCommit('reply'),
      database.transaction({ lock: 'a' }, insertOnce),
    ]);
    expect(await database.query('TABLE things')).toEqual([{ n: 1 }]);
  });

  it("gives the next step for the pooler's own errors", async ({ skip }) => {
    const url = await pooled(server.url, skip);
    const advice = async (changed) => (await failureOf(open(changed))).remediation;
    expect(await advice(url.replace('@', 'x@'))).toContain('user and password');
    expect(await advice(`${url}?options=-cwork_mem%3D8MB`)).toContain('ALTER ROLE');
  });
});
