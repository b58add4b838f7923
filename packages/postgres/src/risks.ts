import { toZaxyError, type Risk, type RiskContext } from '@zaxy/eventloom';
import { NO_HOST } from './settings.js';
import { allowsPlainText, tlsChoice, type TlsChoice } from './tls-choice.js';

const error = (message: string, fix: string): Risk => ({ status: 'error', message, fix });

function percentDecoded(text: string): string {
  return text.replace(/%([0-7][\da-f])/gi, (_all, hex: string) =>
    String.fromCharCode(parseInt(hex, 16)),
  );
}

/** Of the URL in the setting `name`. */
export function* postgresRisks(
  name: string,
  { setting: get, isDefaultPassword }: RiskContext,
): Generator<Risk> {
  const text = get(name);
  if (!text) return;
  const whole = text.replace(NO_HOST, '$1localhost/');
  if (!URL.canParse(whole)) {
    yield error(`${name} is not a URL.`, 'Write postgres://user:password@host:5432/database.');
    return;
  }
  const url = new URL(whole);
  const { username, password, searchParams: query } = url;
  const secret = query.get('password') ?? (percentDecoded(password) || get('PGPASSWORD'));
  if (secret && (isDefaultPassword(secret) || secret === username)) {
    yield error(`${name} has a default password.`, 'Give the database user a random password.');
  }
  try {
    yield* tlsRisks(name, tlsChoice(url, get));
  } catch (thrown) {
    const { message, remediation } = toZaxyError(thrown);
    yield error(message, remediation);
  }
}

export function* tlsRisks(name: string, tls: TlsChoice): Generator<Risk> {
  const { mode, isRemote } = tls;
  if (!isRemote) return;
  const fix = 'Set ZAXY_PG_SSL=require, and ZAXY_PG_CA if the CA is your own.';
  if (mode === 'disable') {
    yield error(`${name} names a remote database without TLS.`, fix);
  } else if (allowsPlainText(tls)) {
    const message = `${name} may reach a remote database without TLS, since sslmode is prefer or allow.`;
    yield error(message, fix);
  } else if (mode !== 'verify-full') {
    const unchecked = mode === 'verify-ca' ? 'host name' : 'certificate';
    const message = `The ${unchecked} of the database in ${name} is not checked.`;
    yield { status: 'warning', message, fix };
  }
}
