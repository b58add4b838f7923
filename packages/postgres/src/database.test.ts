import { readFileSync } from 'node:fs';
import { inspect } from 'node:util';
import { scratchDatabase, sql } from '@zaxy/tools/postgres';
import { makeCertificates, ownServer, sharedServer } from '@zaxy/tools/servers';
import { scratchDir } from '@zaxy/tools/testing';
import { afterAll, describe, expect, it } from 'vitest';
import { failureOf, FIRST, open } from '../test/databases.js';

const shared = sharedServer('postgres');
const own = await ownServer('postgres');
afterAll(() => own?.close());

const SECOND = 'ALTER TABLE things ADD label text';

describe.skipIf(!shared)('migrations', () => {
  it('runs each once when many hosts start together', async () => {
    const url = await scratchDatabase(shared);
    for (const migrations of [[FIRST], [FIRST, SECOND]]) {
      const hosts = Array.from({ length: 8 }, () => open(url, { migrations }));
      await Promise.all(hosts.map((host) => host.query('SELECT * FROM things')));
    }
    const applied = await sql(url, 'SELECT version FROM zaxy_migrations ORDER BY 1');
    expect(applied).toEqual([{ version: 1 }, { version: 2 }]);
    expect((await failureOf(open(url))).message).toMatch(/newer Zaxy .* version 2/);
  });

  it('leaves nothing of a migration that fails', async () => {
    const url = await scratchDatabase(shared);
    const failure = await failureOf(open(url, { migrations: [FIRST, 'nonsense'] }));
    expect(failure.code).toBe('backend_unavailable');
    expect(await open(url).query('SELECT count(*) FROM things')).toEqual([{ count: 0 }]);
  });

  it('starts again when the database is emptied under it', async () => {
    const url = await scratchDatabase(shared);
    const database = open(url);
    await database.query('SELECT * FROM things');
    await sql(url, 'DROP TABLE things, zaxy_migrations');
    expect(await database.query('SELECT * FROM things')).toEqual([]);
  });

  it('refuses a database that cannot hold all text', async () => {
    const url = await scratchDatabase(shared, "ENCODING 'LATIN1' LOCALE 'C' TEMPLATE template0");
    expect((await failureOf(open(url))).message).toContain('not UTF8');
  });
});

describe.skipIf(!shared)('transactions', () => {
  it('rolls back and unlocks when the work throws', async () => {
    const database = open(await scratchDatabase(shared));
    const failing = database.transaction({ lock: 'a' }, async (run) => {
      await run('INSERT INTO things VALUES (1)');
      await run('SELECT 1 / 0');
    });
    await expect(failing).rejects.toThrow('division by zero');
    const rows = await database.transaction({ lock: 'a' }, (run) => run('SELECT * FROM things'));
    expect(rows).toEqual([]);
  });

  it('waits for the disk even where the server would not', async () => {
    const database = open(`${await scratchDatabase(shared)}?options=-csynchronous_commit%3Doff`);
    const show = (run) => run('SHOW synchronous_commit');
    expect(await database.use(show)).toEqual([{ synchronous_commit: 'off' }]);
    expect(await database.transaction({ lock: 'a' }, show)).toEqual([{ synchronous_commit: 'on' }]);
  });

  it('opens no more connections than ZAXY_PG_POOL_MAX', async () => {
    const database = open(await scratchDatabase(shared), { settings: { ZAXY_PG_POOL_MAX: '2' } });
    const ask = () => database.query('SELECT pg_backend_pid() AS pid, pg_sleep(0.02)');
    const rows = await Promise.all(Array.from({ length: 10 }, ask));
    expect(new Set(rows.flat().map(({ pid }) => pid)).size).toBe(2);
  });
});

describe.skipIf(!own)('TLS', () => {
  const encrypted = async (url, settings) => {
    const text = 'SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()';
    return (await open(url, { settings }).query(text))[0].ssl;
  };

  it('shakes hands with a private CA, given as a path, as text or in the URL', async () => {
    const { url, caFile } = own;
    expect(await encrypted(url, { ZAXY_PG_SSL: 'require', ZAXY_PG_CA: caFile })).toBe(true);
    expect(await encrypted(url, { ZAXY_PG_CA: readFileSync(caFile, 'utf8') })).toBe(true);
    expect(await encrypted(`${url}?sslmode=require`, { ZAXY_PG_CA: caFile })).toBe(true);
    expect(await encrypted(`${url}?sslmode=verify-full&sslrootcert=${caFile}`)).toBe(true);
    expect(await encrypted(url, { ZAXY_PG_SSL: 'disable', ZAXY_PG_CA: caFile })).toBe(false);
  });

  it('refuses a certificate that it cannot verify, unless told not to look', async () => {
    const { caFile } = await makeCertificates(scratchDir());
    for (const settings of [{ ZAXY_PG_SSL: 'require' }, { ZAXY_PG_CA: caFile }]) {
      expect((await failureOf(open(own.url, { settings }))).remediation).toContain('ZAXY_PG_CA');
    }
    expect(await encrypted(own.url, { ZAXY_PG_SSL: 'no-verify' })).toBe(true);
  });
});

describe.skipIf(!own)('failures', () => {
  it('says what is wrong, and never the password', async () => {
    const { password } = new URL(own.url);
    const cases = [
      [own.url.replace(password, `${password}x`), 'Check the user and password in THE_URL.'],
      [`${own.url}_absent`, 'Create the database'],
      [own.url.replace(password, `${password}/`), 'percent-encoded'],
    ];
    for (const [url, advice] of cases) {
      const failure = await failureOf(open(url));
      expect(failure.remediation).toContain(advice);
      expect(inspect(failure, { depth: 9 })).not.toContain(password);
    }
  });

  it('fails while the server is down, and works again when it is back', async () => {
    const [warm, cold] = [open(own.url), open(own.url)];
    await warm.query('SELECT 1');
    await own.stop();
    for (const database of [warm, cold]) {
      expect((await failureOf(database)).message).toContain('ECONNREFUSED');
    }
    await own.restart();
    for (const database of [warm, cold]) expect(await database.query('TABLE things')).toEqual([]);
  });

  it('gives up on a frozen server, and closes without it', async () => {
    const [warm, idle] = [open(own.url, { deadlineMs: 1500 }), open(own.url)];
    const cold = open(own.url, { settings: { ZAXY_PG_CONNECT_TIMEOUT_MS: '200' } });
    await Promise.all([warm.query('SELECT 1'), idle.query('SELECT 1')]);
    await own.freeze();
    try {
      expect((await failureOf(warm)).message).toContain('no answer within 1500 ms');
      expect((await failureOf(cold)).message).toContain('timeout');
      const abandoned = failureOf(idle);
      await idle.close();
      expect((await abandoned).code).toBe('backend_unavailable');
    } finally {
      await own.thaw();
    }
    expect(await warm.query('TABLE things')).toEqual([]);
  });
});
