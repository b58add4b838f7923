import fc from 'fast-check';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { connectionSettings, locationOf } from './settings.js';

const URL = 'postgres://app:secret@db.example:6432/zaxy';
const read = (url, settings = {}) => connectionSettings(url, 'THE_URL', (name) => settings[name]);

describe('connection settings', () => {
  it('has defaults, and treats a blank setting as unset', () => {
    expect(read(` ${URL}\n`, { ZAXY_PG_POOL_MAX: ' ', ZAXY_PG_SSL: '' })).toMatchObject({
      host: 'db.example',
      port: 6432,
      user: 'app',
      password: 'secret',
      database: 'zaxy',
      ssl: false,
      max: 5,
      connectionTimeoutMillis: 10_000,
    });
  });

  it('takes a socket folder in place of a host', () => {
    const url = 'postgresql://app@/zaxy?host=/run/postgresql';
    expect(read(url)).toMatchObject({ host: '/run/postgresql', user: 'app', database: 'zaxy' });
  });

  it.each([
    ['?sslmode=require', undefined, { rejectUnauthorized: true }],
    ['?sslmode=require&uselibpqcompat=true', undefined, { rejectUnauthorized: true }],
    ['?sslmode=no-verify', undefined, { rejectUnauthorized: false }],
    ['?sslmode=disable', 'REQUIRE', { rejectUnauthorized: true }],
    ['?sslmode=require', 'disable', false],
  ])('reads %s with ZAXY_PG_SSL=%s', (query, mode, ssl) => {
    expect(read(URL + query, { ZAXY_PG_SSL: mode })).toMatchObject({ ssl });
  });

  it.each([
    ['', { PGSSLMODE: 'require' }, 'verify-full'],
    ['?sslmode=verify-full', { PGSSLMODE: 'disable' }, 'verify-full'],
    ['?sslmode=disable', { PGSSLMODE: 'require' }, 'disable'],
    ['?sslrootcert=system', { PGSSLMODE: 'prefer' }, 'verify-full'],
    ['', { PGSSLROOTCERT: 'system' }, 'verify-full'],
    ['?sslmode=allow', {}, 'prefer'],
    ['?sslmode=prefer', { ZAXY_ENV: 'production' }, 'verify-full'],
    ['?sslmode=prefer&host=localhost', { ZAXY_ENV: 'production' }, 'prefer'],
    ['?host=/run/postgresql', { PGSSLMODE: 'require' }, 'disable'],
  ])('takes %s with %o for %s', (query, settings, mode) => {
    expect(read(URL + query, settings).tls.mode).toBe(mode);
  });

  it("finds libpq's variables in the environment when a caller's settings lack them", () => {
    vi.stubEnv('PGSSLMODE', 'require');
    onTestFinished(() => vi.unstubAllEnvs());
    expect(read(URL).ssl).toMatchObject({ rejectUnauthorized: true });
  });

  it.each(['', '&sslrootcert=system'])('checks the host with a public CA (verify-ca%s)', (more) => {
    const { ssl } = read(`${URL}?sslmode=verify-ca${more}`);
    expect(ssl).toEqual({ rejectUnauthorized: true });
  });

  it.each([
    ['ZAXY_PG_SSL', 'yes'],
    ['PGSSLMODE', 'constructor'],
    ['PGCHANNELBINDING', 'required'],
    ['ZAXY_PG_POOL_MAX', '0'],
    ['ZAXY_PG_CONNECT_TIMEOUT_MS', '10s'],
    ['ZAXY_PG_CA', 'no-such-file.pem'],
  ])('refuses %s=%s by name', (name, value) => {
    expect(() => read(URL, { [name]: value })).toThrow(name);
  });

  it('refuses what is not a PostgreSQL URL', () => {
    expect(() => read('')).toThrow('THE_URL is not set.');
    for (const url of ['mysql://a@b/c', 'host=db password=secret']) {
      expect(() => read(url)).toThrow('THE_URL is not a PostgreSQL URL.');
    }
  });

  it('shows no part of a password, however it is mangled', () => {
    const part = fc.constantFrom('QQ', '77', '/', '?', '#', '@', ':', '%', ' ', '%2F', '&');
    const property = fc.property(fc.array(part, { minLength: 1, maxLength: 6 }), (parts) => {
      const url = `postgres://app:${parts.join('')}@db/zaxy`;
      let shown = locationOf(url);
      try {
        read(url);
      } catch (error) {
        shown += JSON.stringify(error);
      }
      expect(shown).not.toMatch(/QQ|77/i);
    });
    fc.assert(property, { seed: 1, numRuns: 2000 });
  });
});
