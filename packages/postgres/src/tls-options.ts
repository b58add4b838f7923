import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import tls, { type ConnectionOptions } from 'node:tls';
import { messageOf } from '@zaxy/eventloom';
import { invalidSettings } from './failure.js';
import { libpqVariable, type SettingReader } from './setting-reader.js';
import type { TlsChoice } from './tls-choice.js';

function readPem(source: string, name: string): string {
  if (source.includes('-----BEGIN')) return source;
  const remediation = `Set ${name} to the path of a PEM file.`;
  let text: string;
  try {
    text = readFileSync(source, 'utf8');
  } catch (error) {
    throw invalidSettings(`${name} cannot be read: ${messageOf(error)}`, remediation);
  }
  if (text.includes('-----BEGIN')) return text;
  throw invalidSettings(`${source} is not a PEM file.`, remediation);
}

/** Where libpq looks for the CA, and so where hosting guides tell people to put it. */
function usersRootCertificate(): string | undefined {
  const appData = process.platform === 'win32' && process.env.APPDATA;
  const folder = appData ? join(appData, 'postgresql') : join(homedir(), '.postgresql');
  const path = join(folder, 'root.crt');
  return existsSync(path) ? readFileSync(path, 'utf8') : undefined;
}

/** Naming any CA replaces these. Node 20 cannot list them. */
function nodesCertificates(): readonly string[] {
  const { getCACertificates } = tls as { getCACertificates?: () => string[] };
  if (getCACertificates) return getCACertificates();
  const extra = process.env.NODE_EXTRA_CA_CERTS;
  const added = extra && existsSync(extra) ? [readFileSync(extra, 'utf8')] : [];
  return [...tls.rootCertificates, ...added];
}

/** Containers point these at a missing file on purpose, to keep libpq out of the home folder. */
function pemVariable(name: string, setting: SettingReader): string | undefined {
  const source = libpqVariable(name, setting) ?? '';
  return source === 'system' || source.includes('-----BEGIN') || existsSync(source)
    ? source
    : undefined;
}

/** The driver's `ssl` option. `pg-connection-string` reads neither the environment nor PEM text. */
export function tlsOptions(
  { mode }: TlsChoice,
  query: URLSearchParams,
  setting: SettingReader,
): ConnectionOptions | false {
  if (mode === 'disable') return false;
  const pem = (parameter: string): string | undefined => {
    const variable = `PG${parameter.toUpperCase()}`;
    const inUrl = query.get(parameter);
    const source = inUrl || pemVariable(variable, setting);
    return source && source !== 'system'
      ? readPem(source, inUrl ? parameter : variable)
      : undefined;
  };
  const identity = {
    cert: pem('sslcert'),
    key: pem('sslkey'),
    passphrase: query.get('sslpassword') ?? undefined,
  };
  if (mode === 'no-verify') return { ...identity, rejectUnauthorized: false };

  const ownCa = setting('ZAXY_PG_CA');
  const named = ownCa ? readPem(ownCa, 'ZAXY_PG_CA') : pem('sslrootcert');
  const root = query.get('sslrootcert') ?? pemVariable('PGSSLROOTCERT', setting);
  const hasCa = Boolean(ownCa ?? root);
  if (mode === 'prefer' && !hasCa) return { ...identity, rejectUnauthorized: false };

  const verified = { ...identity, crl: pem('sslcrl'), rejectUnauthorized: true };
  const users = hasCa ? undefined : usersRootCertificate();
  const ca = named ?? users;
  // Anyone can get a certificate from a public CA, so there the host name is always checked.
  if (mode === 'verify-ca' && ca) return { ...verified, ca, checkServerIdentity: () => undefined };
  return { ...verified, ca: users ? [users, ...nodesCertificates()] : named };
}
