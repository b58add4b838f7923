import type { PoolConfig } from 'pg';
import { parseIntoClientConfig } from 'pg-connection-string';
import { invalidSettings } from './failure.js';
import type { SettingReader } from './setting-reader.js';
import { TLS_PARAMETERS, tlsChoice, type TlsChoice } from './tls-choice.js';
import { tlsOptions } from './tls-options.js';

export interface ConnectionSettings extends PoolConfig {
  max: number;
  connectionTimeoutMillis: number;
  tls: TlsChoice;
}

/** libpq allows a user without a host, as in `postgres://me@/db?host=/run`; `URL` does not. */
export const NO_HOST = /^([^/]*\/\/[^/?#]*@)\//;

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

function wholeNumber(setting: SettingReader, name: string, fallback: number): number {
  const text = setting(name);
  if (text === undefined) return fallback;
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text);
  throw invalidSettings(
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
  const notAUrl = invalidSettings(
    `${urlName} is not ${text.trim() ? 'a PostgreSQL URL' : 'set'}.`,
    'Write postgres://user:password@host:5432/database, with any / ? # @ or % in the password percent-encoded.',
  );
  const url = parseUrl(text);
  if (!url) throw notAUrl;
  const tls = tlsChoice(url, setting);
  const ssl = tlsOptions(tls, url.searchParams, setting);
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
    tls,
    max: wholeNumber(setting, 'ZAXY_PG_POOL_MAX', 5),
    connectionTimeoutMillis: wholeNumber(setting, 'ZAXY_PG_CONNECT_TIMEOUT_MS', 10_000),
  };
}
