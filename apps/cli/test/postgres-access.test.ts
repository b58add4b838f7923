// A database set up as Supabase does it: whatever its owner creates is granted to the API's roles.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createLogRepository, databaseStatus as logStatus } from '@zaxy/eventloom-pg';
import { databaseStatus as graphStatus } from '@zaxy/projection-pggraph';
import { runCli } from '@zaxy/tools/cli';
import { asUser, openClient, scratchDatabase, sql } from '@zaxy/tools/postgres';
import { ownPgBouncer, ownServer } from '@zaxy/tools/servers';
import { scratchDir } from '@zaxy/tools/testing';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';

// Roles belong to a whole server, so this one is not shared.
const server = await ownServer('postgres');
afterAll(() => server?.close());

const RELEASED = readFileSync(join(import.meta.dirname, 'pins/fixtures/postgres-1.sql'), 'utf8');
const SESSION = 'shop-default';
const VISITORS = ['anon', 'authenticated', 'customer'];
const WRITE = 'GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA public TO';
const USERS = ['app', 'member', 'reader', 'viewer', 'heir', 'auditor'];

const ROLES = `
  CREATE ROLE anon; CREATE ROLE authenticated; CREATE ROLE customer; CREATE ROLE team;
  CREATE ROLE service_role BYPASSRLS;
  CREATE USER authenticator NOINHERIT PASSWORD 'plain' IN ROLE ${VISITORS}, service_role;
  CREATE USER keeper PASSWORD 'plain' IN ROLE anon, authenticated;
  ${USERS.map((name) => `CREATE USER ${name} PASSWORD 'plain';`).join('')}
  GRANT team TO member; GRANT pg_read_all_data TO auditor`;

async function hosted({ stored = '', extensions = ['vector', 'pg_trgm'] } = {}) {
  const admin = await scratchDatabase(server, 'OWNER keeper');
  await sql(
    admin,
    `CREATE SCHEMA extensions; GRANT USAGE ON SCHEMA extensions TO PUBLIC;
     ${extensions.map((name) => `CREATE EXTENSION ${name} SCHEMA extensions;`).join('')}
     ALTER DEFAULT PRIVILEGES FOR ROLE keeper IN SCHEMA public
       GRANT ALL ON TABLES TO ${VISITORS}, service_role`,
  );
  const as = (user, text) => sql(asUser(admin, user), text);
  await as('keeper', stored || 'SELECT');
  return {
    admin,
    as,
    /** Connects as Zaxy's graph does, and returns what it finds wrong. */
    async start(user = 'keeper') {
      const setting = (name) => ({ PGGRAPH_DSN: asUser(admin, user) })[name];
      return (await graphStatus({ setting })).risks;
    },
    async append(user) {
      const logs = createLogRepository({ url: asUser(admin, user), setting: () => undefined });
      const draft = { type: 'note.taken', actor: user, payload: {} };
      const appended = logs.open(SESSION).append([draft]);
      return (await appended.finally(() => logs.close()))[0].seq;
    },
    /** Each thing that the role gets away with. None of them is committed. */
    async breaches(role = 'anon') {
      const client = await openClient(asUser(admin, 'authenticator'));
      const { rows } = await client.query(`SELECT relname, relkind FROM pg_class
        WHERE relname LIKE 'zaxy%' AND relkind IN ('r', 'v', 'S')`);
      const attempts = rows.flatMap(({ relname: name, relkind }) => [
        `TABLE ${name}`,
        ...(relkind === 'r' ? [`DELETE FROM ${name}`, `TRUNCATE ${name}`] : []),
      ]);
      const done = [];
      for (const text of [...attempts, "INSERT INTO zaxy_migrations VALUES ('x', 1)"]) {
        await client.query(`BEGIN; SET LOCAL ROLE ${role}`);
        const result = await client.query(text).catch((error) => {
          if (error.code !== '42501') throw error;
        });
        if (result && result.rowCount !== 0) done.push(text);
        await client.query('ROLLBACK');
      }
      return done;
    },
  };
}

function cli(url, ...args) {
  const graph = { PROJECTION_BACKEND: 'pggraph', PGGRAPH_DSN: url, EMBEDDING_PROVIDER: 'hash' };
  const env = { EVENTLOOM_THREAD: SESSION, EVENTLOOM_URL: url, ...graph };
  return runCli(args, { cwd: scratchDir(), env });
}

async function doctor(url) {
  const { checks } = JSON.parse((await cli(url, 'doctor', '--json')).stdout);
  return checks.find(({ name }) => name === 'postgres');
}

const count = async (rows) => (await rows).length;

describe.skipIf(!server)('a database with a data API', () => {
  beforeAll(() => sql(server.url, ROLES));

  it('closes all that it creates, also later, and through a pooler', async ({ skip }) => {
    const db = await hosted({ extensions: ['pg_trgm'] });
    const pooler = await ownPgBouncer(asUser(db.admin, 'keeper'), { poolSize: 2 });
    if (!pooler) skip();
    onTestFinished(() => pooler.close());
    await cli(pooler.url, 'memory', 'append', 'decision.made', '{"decision":"Use Kubernetes"}');
    await db.start();
    await db.as('keeper', `${WRITE} app`);
    await sql(db.admin, 'CREATE EXTENSION vector SCHEMA extensions');
    const { stdout, stderr } = await cli(pooler.url, 'memory', 'checkout', 'kuberntes');
    expect({ stdout, stderr }).toEqual({
      stdout: expect.stringContaining('Use Kubernetes'),
      stderr: expect.not.stringContaining('warning'),
    });

    expect(await count(db.as('app', 'TABLE zaxy_vectors'))).toBe(1);
    for (const role of VISITORS) expect(await db.breaches(role)).toEqual([]);
    const unguarded = `SELECT relname FROM pg_class WHERE relname LIKE 'zaxy%'
      AND relkind <> 'i' AND NOT relrowsecurity
      AND reloptions IS DISTINCT FROM '{security_invoker=true}'
      UNION SELECT proname FROM pg_proc WHERE pronamespace = 'public'::regnamespace`;
    expect(await db.as('keeper', unguarded)).toEqual([]);
    expect(await doctor(pooler.url)).toMatchObject({ status: 'ok' });
  });

  it("closes the release's tables, and keeps every user's access", async () => {
    const db = await hosted({ stored: RELEASED });
    await db.as(
      'keeper',
      `${WRITE} app, team; GRANT SELECT ON ALL TABLES IN SCHEMA public TO reader;
       GRANT SELECT ON zaxy_fact_history, zaxy_relation_history TO viewer`,
    );
    expect(await db.breaches()).toContain('DELETE FROM zaxy_log');

    expect(await db.append('app')).toBe(3);
    expect(await doctor(asUser(db.admin, 'app'))).toMatchObject({
      status: 'error',
      message: expect.stringMatching(/anon, authenticated, customer.*zaxy_log.*zaxy_fact_history/),
      fix: expect.stringContaining("`zaxy pg status` once with the tables' owner, keeper"),
    });

    await Promise.all([db.start(), db.start(), db.start()]);
    for (const role of VISITORS) expect(await db.breaches(role)).toEqual([]);
    expect(await db.breaches('service_role')).toContain('TABLE zaxy_log');
    expect([await db.append('app'), await db.append('member')]).toEqual([4, 5]);
    expect(await db.start('reader')).toEqual([]);
    for (const user of ['reader', 'auditor'])
      expect(await count(db.as(user, 'TABLE zaxy_log'))).toBe(5);
    expect(await count(db.as('viewer', 'TABLE zaxy_relation_history'))).toBeGreaterThan(2);
    await expect(db.as('viewer', 'SELECT terms FROM zaxy_facts')).rejects.toThrow('denied');
    await expect(db.as('reader', 'DELETE FROM zaxy_log')).rejects.toThrow('denied');
    // The release refuses to start on any other number.
    const versions = 'SELECT DISTINCT version FROM zaxy_migrations';
    expect(await db.as('app', versions)).toEqual([{ version: 1 }]);
  });

  it('lets in a user who is granted later, with the indexes', async () => {
    const db = await hosted({ stored: RELEASED });
    await db.start();
    await db.as('keeper', `${WRITE} app`);
    expect(await db.append('app')).toBe(3);
    const search = "SET enable_seqscan = off; EXPLAIN SELECT FROM zaxy_facts WHERE terms @@ 'a'";
    expect(JSON.stringify(await db.as('app', search))).toContain('Index Cond: (terms @@');
    const checkout = await cli(asUser(db.admin, 'app'), 'memory', 'checkout', 'kubernetes');
    expect(checkout.stderr).not.toContain('warning');
    expect(await count(db.as('app', 'TABLE zaxy_vectors'))).toBeGreaterThan(0);
  });

  it("keeps in a user whose grants come from a visitor's role", async () => {
    await sql(server.url, 'GRANT authenticated TO heir');
    onTestFinished(() => sql(server.url, 'REVOKE authenticated FROM heir'));
    const db = await hosted({ stored: RELEASED });
    expect(await db.start()).toEqual([]);
    expect(await db.append('heir')).toBe(3);
    expect(await db.breaches('authenticated')).toEqual([]);
  });

  it.each(['anon', 'PUBLIC'])('hides the rows when all is granted to %s again', async (role) => {
    const db = await hosted({ stored: RELEASED });
    await db.start();
    await db.as('keeper', `GRANT ALL ON ALL TABLES IN SCHEMA public TO ${role}`);
    expect((await db.breaches()).filter((text) => !text.startsWith('TRUNCATE'))).toEqual([]);
    expect(await db.start('auditor')).toMatchObject([{ status: 'error' }]);
    expect(await db.start()).toEqual([]);
    expect(await db.breaches()).toEqual([]);
  });

  it('closes the tables to a role that the API gets later', async () => {
    onTestFinished(() => sql(server.url, 'DROP ROLE IF EXISTS "Late guest"'));
    const db = await hosted({ stored: RELEASED });
    await db.start();
    await sql(db.admin, `CREATE ROLE "Late guest" ROLE authenticator; ${WRITE} PUBLIC`);
    expect(await db.start('auditor')).toMatchObject([{ message: expect.stringContaining('Late') }]);
    expect(await db.start()).toEqual([]);
    expect(await db.breaches('"Late guest"')).toEqual([]);
  });

  it("leaves the owner's own rules and tables alone, and says what they let through", async () => {
    const db = await hosted({ stored: RELEASED });
    await db.as(
      'keeper',
      `${WRITE} app; CREATE TABLE zaxy_mine AS SELECT 1;
       ALTER TABLE zaxy_log ENABLE ROW LEVEL SECURITY;
       CREATE POLICY first_only ON zaxy_log FOR SELECT TO app, anon USING (seq = 1)`,
    );
    const [{ message, fix }] = await db.start();
    expect(await count(db.as('app', 'TABLE zaxy_log'))).toBe(1);
    expect(message).toMatch(/\(anon\) can read or change zaxy_log\.$/);
    await db.as('keeper', fix.split('run: ')[1]);
    expect(await db.breaches()).toEqual(
      ['TABLE', 'DELETE FROM', 'TRUNCATE'].map((verb) => `${verb} zaxy_mine`),
    );

    await db.as('keeper', 'ALTER TABLE zaxy_words DISABLE ROW LEVEL SECURITY');
    expect(await db.start()).toEqual([
      {
        status: 'warning',
        message: 'Row-level security is off for zaxy_words.',
        fix: 'As keeper, run: ALTER TABLE zaxy_words ENABLE ROW LEVEL SECURITY;',
      },
    ]);
  });

  it('works on while a backup holds the tables, and closes them afterwards', async () => {
    const db = await hosted({ stored: RELEASED });
    const backup = await openClient(db.admin);
    await backup.query('BEGIN; LOCK zaxy_log IN ACCESS SHARE MODE');
    expect(await db.append('keeper')).toBe(3);
    const status = () => logStatus({ url: asUser(db.admin, 'keeper'), setting: () => undefined });
    expect((await status()).risks).toMatchObject([{ fix: expect.stringContaining('no backup') }]);
    await backup.query('COMMIT');
    expect((await status()).risks).toEqual([]);
  });
});
