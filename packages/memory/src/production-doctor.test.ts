import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchDir } from '@zaxy/tools/testing';
import { accessTokenRisks, assertSafeToServe, databaseRisks } from '@zaxy/workspace';
import { expect, it } from 'vitest';
import { Memory } from './memory.js';
import { productionDoctor } from './production-doctor.js';

const open = (env) =>
  new Memory({ cwd: scratchDir(), env: { PROJECTION_BACKEND: 'builtin', ...env } });
const statuses = (risks) => [...risks].map(({ status }) => status).join();
const url = (rest, more) => ({ EVENTLOOM_URL: `postgres://${rest}`, ...more });
const neo4j = (NEO4J_URI, more) => ({
  PROJECTION_BACKEND: 'neo4j',
  NEO4J_PASSWORD: 'k3Xw9',
  NEO4J_URI,
  ...more,
});
const TOKENS = { MCP_ADMIN_TOKEN: 'a'.repeat(32), MCP_REMOTE_AUTH_TOKEN: 'b'.repeat(32) };

it.each([
  [url('u:k3Xw9@localhost/db'), ''],
  [url('u:k3Xw9@[::1]/db'), ''],
  [url('u@/db?host=/run/postgresql'), ''],
  [url('u:k3Xw9@db.example/db?sslmode=verify-full'), ''],
  [url('u:k3Xw9@db.example/db', { ZAXY_PG_CA: 'ca.pem' }), ''],
  [url('u:k3Xw9@db.example/db', { ZAXY_PG_SSL: 'no-verify' }), 'warning'],
  [url('u:k3Xw9@db.example/db', { PGSSLMODE: 'require' }), ''],
  [url('u:k3Xw9@db.example/db', { PGSSLMODE: 'verify-full', PGSSLROOTCERT: 'ca.pem' }), ''],
  [url('u:k3Xw9@db.example/db', { PGSSLMODE: 'no-verify' }), 'warning'],
  [url('u:k3Xw9@db.example/db', { PGSSLMODE: 'prefer', ZAXY_ENV: 'production' }), 'error'],
  [url('u:k3Xw9@db.example/db', { PGSSLMODE: 'on' }), 'error'],
  [url('u:k3Xw9@db.example/db?sslmode=disable', { PGSSLMODE: 'require' }), 'error'],
  [url('u:k3Xw9@db.example/db?sslmode=verify-ca'), 'warning'],
  [url('u:k3Xw9@db.example/db?sslmode=allow'), 'error'],
  [url('u:k3Xw9@db.example/db?sslmode=allow', { ZAXY_ENV: 'production' }), ''],
  [url('u:k3Xw9@db.example/db'), 'error'],
  [url('u:k3Xw9@localhost.example/db'), 'error'],
  [url('u:k3Xw9@localhost/db?host=db.example'), 'error'],
  [url('u:k3Xw9@db.example/db?sslmode=require', { ZAXY_PG_SSL: 'disable' }), 'error'],
  [url('u:p%6Fstgres@localhost/db'), 'error'],
  [url('u@localhost/db?password=changeme'), 'error'],
  [url('shop:shop@db.example/db'), 'error,error'],
  [{ PGGRAPH_DSN: 'postgres://u:postgres@localhost/db' }, ''],
  [{ PGGRAPH_DSN: 'postgres://u:postgres@localhost/db', PROJECTION_BACKEND: 'pggraph' }, 'error'],
  [neo4j('bolt://localhost:7687'), ''],
  [neo4j('neo4j+s://db.example'), ''],
  [neo4j('bolt://db.example', { NEO4J_CA_CERT: 'ca.pem' }), ''],
  [neo4j('bolt+ssc://db.example'), 'warning'],
  [neo4j('bolt://db.example', { NEO4J_TRUST_ALL: 'false' }), 'error'],
  [neo4j('bolt://localhost', { NEO4J_PASSWORD: 'testpassword' }), 'error'],
  [neo4j('bolt://localhost', { NEO4J_PASSWORD: '' }), 'error'],
])('judges the databases of %o: %s', async (env, expected) => {
  expect(statuses(await databaseRisks(open(env).settings))).toBe(expected);
});

it.each([
  [TOKENS, ''],
  [{ ...TOKENS, MCP_ADMIN_TOKEN: '' }, 'error'],
  [{ ...TOKENS, MCP_ADMIN_TOKEN: TOKENS.MCP_REMOTE_AUTH_TOKEN }, 'error'],
  [{ ...TOKENS, MCP_REMOTE_AUTH_TOKEN: 'changeme' }, 'error'],
  [{ ...TOKENS, MCP_REMOTE_AUTH_TOKEN: 'k3Xw9' }, 'warning'],
])('judges the tokens of %o: %s', (env, expected) => {
  expect(statuses(accessTokenRisks(open(env).settings))).toBe(expected);
});

it('refuses the library an unsafe database in production, without quoting the password', async () => {
  const env = neo4j('bolt://localhost:1', { NEO4J_PASSWORD: 'testpassword' });
  await expect(open(env).session()).resolves.toBeDefined();
  const error = await open({ ...env, ZAXY_ENV: 'production' })
    .session()
    .catch((thrown) => thrown);
  expect(error.code).toBe('invalid_settings');
  expect(JSON.stringify(error)).not.toContain('testpassword');
});

it('refuses to serve in production without the admin token, or with an empty file for it', () => {
  expect(() => assertSafeToServe(open({ ZAXY_ENV: 'production' }).settings)).toThrow(
    'MCP_ADMIN_TOKEN is not set',
  );
  const file = join(scratchDir(), 'token');
  writeFileSync(file, '\n');
  expect(() => open({ MCP_ADMIN_TOKEN_FILE: file }).settings.get('MCP_ADMIN_TOKEN')).toThrow(
    'empty file',
  );
});

it('lists every fault in the preflight, and passes once they are mended', async () => {
  const failed = ({ checks }) =>
    checks.filter(({ status }) => status === 'error').map(({ name }) => name);
  expect(failed(await productionDoctor(open(url('u:postgres@localhost:1/db'))))).toEqual([
    'databases',
    'tokens',
    'tokens',
  ]);
  const memory = open({ ZAXY_ENV: 'production', MCP_ADMIN_TOKEN: TOKENS.MCP_ADMIN_TOKEN });
  expect(failed(await productionDoctor(memory))).toEqual(['tokens']);
  await memory.tokens.create({ namespaces: ['shop'] });
  expect((await productionDoctor(memory)).ok).toBe(true);
});

it('refuses to show the status of an unsafe database in production', async () => {
  const unsafe = 'postgres://u:postgres@localhost:1/db';
  const memory = open({ ZAXY_ENV: 'production', EVENTLOOM_URL: unsafe, PGGRAPH_DSN: unsafe });
  const refusal = { error: { message: expect.stringContaining('Refused in production') } };
  expect(await memory.postgresStatus()).toMatchObject({ log: refusal, store: refusal });
});
