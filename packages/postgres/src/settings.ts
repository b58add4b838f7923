import { readFileSync } from 'node:fs';
import type { ConnectionOptions } from 'node:tls';
import { messageOf, ZaxyError } from '@zaxy/eventloom';
import type { PoolConfig } from 'pg';
import { parseIntoClientConfig } from 'pg-connection-string';

/** Reads a Zaxy setting, such as `ZAXY_PG_SSL`. */
export type SettingReader = (name: string) => string | undefined;

export type ConnectionSettings = PoolConfig & { max: number; connectionTimeoutMillis: number };

const TLS_MODES = ['disable', 'no-verify', 'require'];

/** A URL that asks for TLS gets a verified certificate, unless it opts out by name. */
const URL_TLS_MODES = new Map([
  ...['disable', 'false', '0'].map((name) => [name, 'disable'] as const),
  ['no-verify', 'no-verify'],
  ...['allow', 'prefer', 'require', 'verify-ca', 'verify-full', 'true', '1'].map(
    (name) => [name, 'require'] as const,
  ),
]);

/** Given any of these, the driver would discard our TLS options, the CA among them. */
const TLS_PARAMETERS = ['ssl', 'sslmode', 'sslrootcert', 'sslcert', 'sslkey', 'uselibpqcompat'];

/** libpq allows a user without a host, as in `postgres://me@/db?host=/run`; `URL` does not. */
export const NO_HOST = /^([^/]*\/\/[^/?#]*@)\//;

function invalid(message: string, remediation: string): ZaxyError {
  return new ZaxyError('invalid_settings', message, { remediation });
}

function parseUrl(text: string): URL | undefined {
  const whole = text.trim().replace(NO_HOST, '$1localhost/');
  if (!/^postgres(?:ql)?:\/\//i.test(whole) || !URL.canParse(whole)) return undefined;
  const url = new URL(whole);
  // An unescaped / ? or # in a password moves the rest of it to where it would be printed.
  const after = url.pathname + url.search.replace(/[?&](?:user|password)=[^&]*/g, '') + url.hash;
  return after.includes('@') ? undefined : url;
}

/** The server and database that a URL names, without its password. */
export function locationOf(text: string): string {
  const url = parseUrl(text);
  if (!url) return 'postgres://(unreadable URL)';
  const host = url.searchParams.get('host') ?? url.host;
  return `postgres://${url.username && `${url.username}@`}${host}${url.pathname}`;
}

function readPem(source: string, name: string): string {
  if (source.includes('-----BEGIN')) return source;
  const remediation = `Set ${name} to the path of a PEM file.`;
  let text: string;
  try {
    text = readFileSync(source, 'utf8');
  } catch (error) {
    throw invalid(`${name} cannot be read: ${messageOf(error)}`, remediation);
  }
  if (!text.includes('-----BEGIN')) throw invalid(`${source} is not a PEM file.`, remediation);
  return text;
}

function tlsMode(query: URLSearchParams, setting: SettingReader): string | undefined {
  const chosen = setting('ZAXY_PG_SSL')?.toLowerCase();
  const inUrl = query.get('sslmode') ?? query.get('ssl');
  const remediation = `Use one of: ${TLS_MODES.join(', ')}.`;
  if (chosen && !TLS_MODES.includes(chosen)) {
    throw invalid(`ZAXY_PG_SSL cannot be ${JSON.stringify(chosen)}.`, remediation);
  }
  if (chosen || !inUrl) return chosen;
  if (!URL_TLS_MODES.has(inUrl)) throw invalid("The URL's sslmode is unknown.", remediation);
  return URL_TLS_MODES.get(inUrl);
}

/** Undefined leaves the choice to the driver: `PGSSLMODE`, else plain text. */
function tlsOptions(
  query: URLSearchParams,
  setting: SettingReader,
): ConnectionOptions | false | undefined {
  const mode = tlsMode(query, setting);
  if (mode === 'disable') return false;
  const fromUrl = (name: string): string | undefined => {
    const path = query.get(name);
    return path && path !== 'system' ? readPem(path, name) : undefined;
  };
  const caSetting = setting('ZAXY_PG_CA');
  const ca = caSetting ? readPem(caSetting, 'ZAXY_PG_CA') : fromUrl('sslrootcert');
  const [cert, key] = [fromUrl('sslcert'), fromUrl('sslkey')];
  if (!mode && !ca && !cert && !query.has('sslrootcert')) return undefined;
  return { ca, cert, key, rejectUnauthorized: mode !== 'no-verify' };
}

function wholeNumber(setting: SettingReader, name: string, fallback: number): number {
  const text = setting(name);
  if (text === undefined) return fallback;
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text);
  throw invalid(
    `${name} cannot be ${JSON.stringify(text)}.`,
    `Use a whole number above zero. The default is ${fallback}.`,
  );
}

/** The driver's options for `text`, the URL that the setting `urlName` holds. */
export function connectionSettings(
  text: string,
  urlName: string,
  read: SettingReader,
): ConnectionSettings {
  const setting: SettingReader = (name) => read(name)?.trim() || undefined;
  const notAUrl = invalid(
    `${urlName} is not ${text.trim() ? 'a PostgreSQL URL' : 'set'}.`,
    'Write postgres://user:password@host:5432/database, with any / ? # @ or % in the password percent-encoded.',
  );
  const url = parseUrl(text);
  if (!url) throw notAUrl;
  const ssl = tlsOptions(url.searchParams, setting);
  for (const name of TLS_PARAMETERS) url.searchParams.delete(name);
  let address: PoolConfig;
  try {
    address = parseIntoClientConfig(url.href);
  } catch {
    // The parser's own error may quote the URL.
    throw notAUrl;
  }
  return {
    fallback_application_name: 'zaxy',
    ...address,
    ssl,
    max: wholeNumber(setting, 'ZAXY_PG_POOL_MAX', 5),
    connectionTimeoutMillis: wholeNumber(setting, 'ZAXY_PG_CONNECT_TIMEOUT_MS', 10_000),
  };
}
