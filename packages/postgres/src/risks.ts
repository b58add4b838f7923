import type { Risk, RiskContext } from '@zaxy/eventloom';
import { NO_HOST } from './settings.js';

const error = (message: string, fix: string): Risk => ({ status: 'error', message, fix });

function percentDecoded(text: string): string {
  return text.replace(/%([0-7][\da-f])/gi, (_all, hex: string) =>
    String.fromCharCode(parseInt(hex, 16)),
  );
}

/** Of the URL in the setting `name`. It reads settings in the order that the connection does. */
export function* postgresRisks(
  name: string,
  { setting: get, isDefaultPassword, isLocalHost }: RiskContext,
): Generator<Risk> {
  const text = get(name);
  if (!text) return;
  const whole = text.replace(NO_HOST, '$1localhost/');
  if (!URL.canParse(whole)) {
    yield error(`${name} is not a URL.`, 'Write postgres://user:password@host:5432/database.');
    return;
  }
  const { hostname, username, password, searchParams: query } = new URL(whole);
  const secret = query.get('password') ?? (percentDecoded(password) || get('PGPASSWORD'));
  if (secret && (isDefaultPassword(secret) || secret === username)) {
    yield error(`${name} has a default password.`, 'Give the database user a random password.');
  }
  const host = query.getAll('host').at(-1) || hostname || get('PGHOST');
  if (!host || isLocalHost(host)) return;
  const hasCertificate = get('ZAXY_PG_CA') ?? query.get('sslrootcert') ?? query.get('sslcert');
  const mode =
    get('ZAXY_PG_SSL')?.toLowerCase() ??
    query.get('sslmode') ??
    query.get('ssl') ??
    (hasCertificate ? 'require' : 'disable');
  const fix = 'Set ZAXY_PG_SSL=require, and ZAXY_PG_CA if the CA is your own.';
  if (/^(?:disable|false|0|)$/.test(mode)) {
    yield error(`${name} names a remote database without TLS.`, fix);
  } else if (mode === 'no-verify') {
    const message = `The certificate of the database in ${name} is not checked.`;
    yield { status: 'warning', message, fix };
  }
}
