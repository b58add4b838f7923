import { ZaxyError } from '@zaxy/eventloom';
import type { Settings } from './settings.js';
import { isOn } from './switch.js';

export interface Risk {
  /** An error is refused in production; a warning is only reported by the doctor. */
  status: 'error' | 'warning';
  message: string;
  fix: string;
}

type Read = Settings['get'];

/** What images, tutorials and sample files ship with. */
const DEFAULT_PASSWORD =
  /^(?:postgres|neo4j|zaxy|admin|root|test|example|default|secret|token|(?:test|my|mysecret)?password\d{0,3}|change[-_]?(?:me|it)|123456\d*)$/i;
const LOCAL_HOST = /^(?:localhost|127(?:\.\d+){3}|\[?::1\]?|\/.*|%2F.*)$/i;
const SHORT_TOKEN_LENGTH = 24;

const error = (message: string, fix: string): Risk => ({ status: 'error', message, fix });
const warning = (message: string, fix: string): Risk => ({ status: 'warning', message, fix });

/** Whether traffic to the host, or the socket at that path, stays on this machine. */
export function isLocalHost(host: string): boolean {
  return LOCAL_HOST.test(host);
}

export function isProduction(settings: Settings): boolean {
  return /^prod(?:uction)?$/i.test(settings.get('ZAXY_ENV') ?? '');
}

function percentDecoded(text: string): string {
  return text.replace(/%([0-7][\da-f])/gi, (_all, hex: string) =>
    String.fromCharCode(parseInt(hex, 16)),
  );
}

/** Follows the order in which `@zaxy/postgres` and its driver read these settings. */
function* postgresRisks(name: string, text: string, get: Read): Generator<Risk> {
  // libpq allows a user without a host; `URL` does not.
  const whole = text.replace(/^([^/]*\/\/[^/?#]*@)\//, '$1localhost/');
  if (!URL.canParse(whole)) {
    yield error(`${name} is not a URL.`, 'Write postgres://user:password@host:5432/database.');
    return;
  }
  const { hostname, username, password, searchParams: query } = new URL(whole);
  const secret = query.get('password') ?? (percentDecoded(password) || get('PGPASSWORD'));
  if (secret && (DEFAULT_PASSWORD.test(secret) || secret === username)) {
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
    yield warning(`The certificate of the database in ${name} is not checked.`, fix);
  }
}

function* neo4jRisks(get: Read): Generator<Risk> {
  if (DEFAULT_PASSWORD.test(get('NEO4J_PASSWORD') ?? 'default')) {
    yield error('NEO4J_PASSWORD is unset or a default.', 'Give the Neo4j user a random password.');
  }
  const uri = get('NEO4J_URI') ?? 'bolt://localhost';
  if (URL.canParse(uri) && isLocalHost(new URL(uri).hostname)) return;
  const fix = 'Use a neo4j+s:// or bolt+s:// URI, or set NEO4J_CA_CERT.';
  if (/^\w+\+ssc:/i.test(uri) || isOn(get('NEO4J_TRUST_ALL'))) {
    yield warning("Neo4j's certificate is not checked.", fix);
  } else if (!/^\w+\+s:/i.test(uri) && !get('NEO4J_CA_CERT')) {
    yield error('NEO4J_URI names a remote database without TLS.', fix);
  }
}

/** Of the databases in use. */
export function* databaseRisks({ get }: Settings): Generator<Risk> {
  const backend = get('PROJECTION_BACKEND')?.toLowerCase().replace('@zaxy/projection-', '');
  for (const name of ['EVENTLOOM_URL', ...(backend === 'pggraph' ? ['PGGRAPH_DSN'] : [])]) {
    const url = get(name);
    if (url) yield* postgresRisks(name, url, get);
  }
  if (backend === 'neo4j') yield* neo4jRisks(get);
}

/** Of the tokens that are settings. A remote server also refuses to start with no bearer token. */
export function* tokenRisks({ get }: Settings): Generator<Risk> {
  const fix = (name: string): string => `Set ${name} or ${name}_FILE to \`openssl rand -hex 32\`.`;
  const admin = get('MCP_ADMIN_TOKEN');
  if (!admin) yield error('MCP_ADMIN_TOKEN is not set.', fix('MCP_ADMIN_TOKEN'));
  else if (admin === get('MCP_REMOTE_AUTH_TOKEN')) {
    yield error('MCP_ADMIN_TOKEN is the token that every client has.', fix('MCP_ADMIN_TOKEN'));
  }
  for (const name of ['MCP_ADMIN_TOKEN', 'MCP_REMOTE_AUTH_TOKEN']) {
    const token = get(name);
    if (!token || token.length >= SHORT_TOKEN_LENGTH) continue;
    yield DEFAULT_PASSWORD.test(token)
      ? error(`${name} is a default password.`, fix(name))
      : warning(`${name} is shorter than ${SHORT_TOKEN_LENGTH} characters.`, fix(name));
  }
}

function refuse(risks: Risk[]): void {
  const errors = risks.filter(({ status }) => status === 'error');
  if (errors.length === 0) return;
  throw new ZaxyError(
    'invalid_settings',
    `Refused in production: ${errors.map(({ message }) => message).join(' ')}`,
    { remediation: `${errors.map(({ fix }) => fix).join(' ')} See \`zaxy doctor --production\`.` },
  );
}

/** Comes before any log or store is opened. */
export function assertSafeDatabases(settings: Settings): void {
  if (isProduction(settings)) refuse([...databaseRisks(settings)]);
}

/** Comes before an MCP server starts. */
export function assertSafeToServe(settings: Settings): void {
  if (isProduction(settings)) refuse([...databaseRisks(settings), ...tokenRisks(settings)]);
}

/** Comes before a look at the database that the setting `name` holds, in use or not. */
export function assertSafePostgres(settings: Settings, name: string, url: string): void {
  if (isProduction(settings)) refuse([...postgresRisks(name, url, settings.get)]);
}
