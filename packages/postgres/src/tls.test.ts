import { execFile } from 'node:child_process';
import { copyFileSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { asUser, sql } from '@zaxy/tools/postgres';
import { makeCertificates, ownPgBouncer, ownServer } from '@zaxy/tools/servers';
import { scratchDir } from '@zaxy/tools/testing';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { failureOf, open } from '../test/databases.js';
import { serverStatus } from './server.js';

const server = await ownServer('postgres', {
  names: 'DNS:localhost',
  hba: [
    'hostssl all plain_only all reject',
    'hostnossl all tls_only all reject',
    'host all trusted all trust',
    'host all clear all password',
    'host all hashed all md5',
  ],
});
const withoutTls = server && (await ownPgBouncer(server.url));
afterAll(() => Promise.all([withoutTls?.close(), server?.close()]));

const IS_ENCRYPTED = 'SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()';
const USERS = ['plain_only', 'tls_only', 'trusted', 'clear', 'hashed'];
let otherCa;

/** `named` is the host that the certificate lists. */
function urlOf(target) {
  const named = server.url.replace('127.0.0.1', 'localhost');
  return { named, unnamed: server.url, 'no TLS': withoutTls.url }[target] ?? asUser(named, target);
}

const filled = (text) => text.replace('$CA', server.caFile).replace('$OTHER', otherCa);

function outcomes(target, query, variables = '') {
  const url = `${urlOf(target)}?${filled(query)}`;
  const settings = Object.fromEntries(new URLSearchParams(filled(variables)));
  const env = { HOME: homedir(), ...settings };
  const word = (isEncrypted) => (isEncrypted ? 'TLS' : 'plain');
  const zaxy = async () => {
    const database = open(url, { settings });
    const [{ ssl }] = await database.query(IS_ENCRYPTED);
    return (await serverStatus(database)).encrypted === ssl ? word(ssl) : 'misreported';
  };
  const psql = promisify(execFile)(server.psql, ['-XwAtc', IS_ENCRYPTED, url], { env });
  const both = [zaxy(), psql.then(({ stdout }) => word(stdout.trim() === 't'))];
  return Promise.all(both.map((outcome) => outcome.catch(() => 'refused')));
}

describe.skipIf(!withoutTls)('TLS beside psql', () => {
  beforeAll(async () => {
    otherCa = (await makeCertificates(scratchDir())).caFile;
    const users = USERS.map((name) => `CREATE USER ${name} SUPERUSER PASSWORD 'plain';`).join('');
    const md5 = "SET password_encryption = md5; ALTER USER hashed PASSWORD 'plain'";
    await sql(server.url, users + md5);
  });

  it.each([
    ['named', 'sslmode=disable', '', 'plain'],
    ['named', 'sslmode=prefer', '', 'TLS'],
    ['named', 'sslmode=prefer&sslrootcert=$CA', '', 'TLS'],
    ['named', 'sslmode=prefer', 'PGSSLROOTCERT=/absent.crt', 'TLS'],
    ['named', 'sslmode=verify-ca', 'PGSSLROOTCERT=/absent.crt', 'refused'],
    ['named', 'sslmode=verify-full&sslrootcert=$CA', 'PGSSLCERT=/absent&PGSSLKEY=/absent', 'TLS'],
    ['no TLS', 'sslmode=prefer', '', 'plain'],
    ['no TLS', 'sslmode=allow', '', 'plain'],
    ['no TLS', '', 'PGSSLMODE=prefer&PGSSLROOTCERT=$CA', 'plain'],
    ['no TLS', 'sslmode=require', '', 'refused'],
    ['no TLS', '', 'PGSSLMODE=require', 'refused'],
    ['plain_only', 'sslmode=prefer', '', 'plain'],
    ['tls_only', 'sslmode=allow', '', 'TLS'],
    ['tls_only', '', 'PGSSLMODE=allow', 'TLS'],
    ['unnamed', 'sslmode=verify-ca&sslrootcert=$CA', '', 'TLS'],
    ['unnamed', '', 'PGSSLMODE=verify-ca&PGSSLROOTCERT=$CA', 'TLS'],
    ['unnamed', 'sslrootcert=$CA', 'PGSSLMODE=verify-ca', 'TLS'],
    ['named', 'sslmode=verify-ca&sslrootcert=$OTHER', '', 'refused'],
    ['named', 'sslmode=verify-ca', '', 'refused'],
    ['named', '', 'PGSSLMODE=verify-full&PGSSLROOTCERT=$CA', 'TLS'],
    ['unnamed', '', 'PGSSLMODE=verify-full&PGSSLROOTCERT=$CA', 'refused'],
    ['named', 'sslmode=verify-full&sslrootcert=$OTHER', 'PGSSLROOTCERT=$CA', 'refused'],
    ['named', 'sslrootcert=system', '', 'refused'],
    ['named', 'sslmode=require&channel_binding=require&sslrootcert=$CA', '', 'TLS'],
    ['named', 'channel_binding=require', '', 'TLS'],
    ['named', 'sslmode=disable&channel_binding=require', '', 'refused'],
    ['named', 'sslmode=disable&channel_binding=prefer', '', 'plain'],
    ['named', 'sslmode=prefer&channel_binding=always', '', 'refused'],
    ['no TLS', 'sslmode=prefer&channel_binding=require', '', 'refused'],
    ['no TLS', 'sslmode=prefer&channel_binding=prefer', '', 'plain'],
    ['plain_only', 'sslmode=prefer', 'PGCHANNELBINDING=require', 'refused'],
    ...['trusted', 'clear', 'hashed'].flatMap((user) => [
      [user, 'sslmode=prefer&channel_binding=prefer', 'PGCHANNELBINDING=require', 'TLS'],
      [user, 'sslmode=prefer&channel_binding=require', '', 'refused'],
      [user, 'sslmode=prefer', 'PGCHANNELBINDING=require', 'refused'],
    ]),
  ])('agrees for %s with ?%s and [%s]: %s', async (target, query, variables, outcome) => {
    expect(await outcomes(target, query, variables)).toEqual([outcome, outcome]);
  });

  it.each([
    ['named', 'sslmode=require', 'refused', 'TLS'],
    ['unnamed', 'sslmode=require&sslrootcert=$CA', 'refused', 'TLS'],
    ['named', 'sslmode=prefer&sslrootcert=$OTHER', 'refused', 'plain'],
    ['named', 'sslmode=allow', 'TLS', 'plain'],
  ])('is stricter for %s with ?%s', async (target, query, ours, theirs) => {
    expect(await outcomes(target, query)).toEqual([ours, theirs]);
  });

  it("trusts the CA in the user's ~/.postgresql", async () => {
    const folder = join(homedir(), '.postgresql');
    mkdirSync(folder);
    onTestFinished(() => rmSync(folder, { recursive: true }));
    copyFileSync(server.caFile, join(folder, 'root.crt'));
    expect(await outcomes('unnamed', 'sslmode=verify-ca')).toEqual(['TLS', 'TLS']);
    expect(await outcomes('named', 'sslmode=verify-full')).toEqual(['TLS', 'TLS']);
    expect(await outcomes('unnamed', 'sslmode=verify-full')).toEqual(['refused', 'refused']);
  });

  it('still trusts NODE_EXTRA_CA_CERTS beside the CA of another database', async () => {
    const HOME = scratchDir();
    mkdirSync(join(HOME, '.postgresql'));
    copyFileSync(otherCa, join(HOME, '.postgresql/root.crt'));
    const module = new URL('../dist/tls-options.js', import.meta.url);
    const script = `import { tlsOptions } from '${module}';
      const { ca } = tlsOptions({ mode: 'verify-full' }, new URLSearchParams(), () => undefined);
      console.log(ca.join('\\n'));`;
    const { stdout } = await promisify(execFile)(
      process.execPath,
      ['--input-type=module', '-e', script],
      { env: { HOME, NODE_EXTRA_CA_CERTS: server.caFile } },
    );
    const unbroken = (text) => text.replace(/\s/g, '');
    for (const file of [server.caFile, otherCa])
      expect(unbroken(stdout)).toContain(unbroken(readFileSync(file, 'utf8')));
  });

  it('sends no password to a server that will not bind the channel', async () => {
    // Had it been sent, the server would have said that it is wrong.
    const wrong = `${asUser(urlOf('named'), 'clear', 'wrong')}?channel_binding=`;
    expect(await failureOf(open(`${wrong}require`))).toMatchObject({
      message: expect.stringContaining('channel binding is required'),
      remediation: expect.stringContaining('SCRAM'),
    });
    expect((await failureOf(open(`${wrong}prefer`))).message).toContain('authentication failed');
  });

  it('reports a wrong password under prefer, and does not try it again in plain text', async () => {
    const url = `${asUser(urlOf('named'), 'tls_only', 'wrong')}?sslmode=prefer`;
    expect((await failureOf(open(url))).message).toContain('password authentication failed');
  });
});
