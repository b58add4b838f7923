import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cliJson, runCli } from '@zaxy/tools/cli';
import { scratchDatabase } from '@zaxy/tools/postgres';
import { ownServer } from '@zaxy/tools/servers';
import { repositoryRoot, scratchDir } from '@zaxy/tools/testing';
import { afterAll, expect, it } from 'vitest';
import { connectRemote, decision, headersFor, send, SHARED, startRemote } from './remote.js';

const postgres = await ownServer('postgres');
afterAll(() => postgres?.close());

it('passes the preflight and serves TLS with what the scripts make', async () => {
  const cwd = scratchDir('my deployment');
  const [script, secret] = [(name) => join(cwd, name), (name) => join(cwd, 'secrets', name)];
  for (const name of ['make-secrets.sh', 'make-certificates.sh'])
    cpSync(join(repositoryRoot, 'deploy', name), script(name));
  const make = () => {
    execFileSync(script('make-secrets.sh'));
    execFileSync(script('make-certificates.sh'), ['memory.example', '192.0.2.7'], {
      stdio: 'ignore',
    });
    return ['shared_token', 'ca.crt'].map((name) => readFileSync(secret(name), 'utf8').trim());
  };
  const [token, ca] = make();
  expect(make()).toEqual([token, ca]);

  const env = {
    ZAXY_ENV: 'production',
    PROJECTION_BACKEND: 'builtin',
    MCP_REMOTE_AUTH_TOKEN_FILE: secret('shared_token'),
    MCP_TLS_CERT_FILE: secret('zaxy.crt'),
    MCP_TLS_KEY_FILE: secret('zaxy.key'),
    MCP_ALLOWED_HOSTS: 'memory.example',
  };
  expect((await runCli(['doctor', '--production'], { cwd, env })).code).toBe(1);
  await expect(startRemote({ cwd, env })).rejects.toThrow('MCP_ADMIN_TOKEN is not set');

  env.MCP_ADMIN_TOKEN_FILE = secret('admin_token');
  expect((await cliJson(['doctor', '--production'], { cwd, env })).ok).toBe(true);
  const { url } = await startRemote({ cwd, env });
  const headers = headersFor({ token, headers: { host: 'memory.example' } });
  expect((await send(`${url}/mcp`, { ca, headers })).status).toBe(200);
  execFileSync(
    process.execPath,
    [join(repositoryRoot, 'deploy/healthcheck.js'), new URL(url).port],
    { env },
  );
});

it.skipIf(!postgres)(
  'shares tokens, revocations and writes between servers on one database',
  async () => {
    const file = join(scratchDir(), 'url');
    writeFileSync(file, await scratchDatabase(postgres));
    const host = () => ({ cwd: scratchDir(), env: { EVENTLOOM_URL_FILE: file } });
    const { token, id } = await cliJson(['token', 'create', '--namespace', 'shop'], host());
    const servers = await Promise.all([startRemote(host()), startRemote(host())]);
    const [one, other] = await Promise.all(
      servers.map((server) => connectRemote(server, { token })),
    );

    await one.call('memory_append', decision('Use Valkey for the cache'));
    expect((await other.call('memory_checkout', { query: 'cache' })).prompt).toContain('Valkey');
    expect(JSON.stringify(await other.call('memory_capabilities'))).not.toMatch(
      /postgres:|127\.0\.0\.1|localhost/,
    );
    await cliJson(['token', 'revoke', id], host());
    for (const { call } of [one, other])
      await expect(call('memory_bootstrap')).rejects.toThrow('unauthorized');
  },
);

it('stays up without its database, lets no created token in, and does not say where the database is', async () => {
  const env = {
    EVENTLOOM_URL: `postgres://keeper:k3Xw9@/db?host=${scratchDir()}`,
    MCP_REMOTE_AUTH_TOKEN: SHARED,
  };
  const server = await startRemote({ cwd: scratchDir(), env });
  const { error } = await (await connectRemote(server)).call('memory_append', decision('x'));
  const refusal = await send(`${server.url}/mcp`, {
    headers: headersFor({ token: `zaxy_${'a'.repeat(48)}` }),
  });
  expect([error.code, refusal.status]).toEqual(['log_unavailable', 503]);
  expect(JSON.stringify(error) + refusal.body).not.toMatch(/keeper|k3Xw9|scratch/);
});
