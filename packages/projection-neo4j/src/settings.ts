import { accessSync, constants } from 'node:fs';
import { ZaxyError } from '@zaxy/eventloom';
import type { StoreContext } from '@zaxy/projection';
import type { Config } from 'neo4j-driver';

export interface Neo4jSettings {
  /** Never holds a user or a password, so it may be shown. */
  uri: string;
  user: string;
  /** Undefined for a server that asks for none. */
  password: string | undefined;
  database: string | undefined;
  tls: Pick<Config, 'encrypted' | 'trust' | 'trustedCertificates'>;
}

export const DEFAULT_URI = 'bolt://localhost:7687';
export const DEFAULT_USER = 'neo4j';
export const IS_ON = /^(1|true|yes|on)$/i;

function invalid(message: string, remediation: string, cause?: unknown): ZaxyError {
  return new ZaxyError('invalid_settings', message, { remediation, cause });
}

function parseUri(text: string): URL {
  const url = URL.parse(text);
  if (url?.hostname && /^(bolt|neo4j)(\+s|\+ssc)?:$/.test(url.protocol)) {
    if (!text.includes('@')) return url;
    throw invalid(
      'NEO4J_URI must not contain a user name.',
      'Use NEO4J_USER and NEO4J_PASSWORD instead.',
    );
  }
  // The value is not shown, since it may hold a password.
  throw invalid('NEO4J_URI is not a Bolt address.', 'Write bolt://host:port or neo4j+s://host.');
}

function parseSwitch(name: string, value = 'false'): boolean {
  if (IS_ON.test(value)) return true;
  if (/^(0|false|no|off)$/i.test(value)) return false;
  throw invalid(`${name} is neither true nor false.`, `Set ${name} to true or false.`);
}

function tlsOf(caFile: string | undefined, trustsAll: boolean): Neo4jSettings['tls'] {
  if (!caFile) return trustsAll ? { encrypted: true, trust: 'TRUST_ALL_CERTIFICATES' } : {};
  try {
    accessSync(caFile, constants.R_OK);
  } catch (cause) {
    throw invalid(`${caFile} cannot be read.`, 'Point NEO4J_CA_CERT at a PEM file.', cause);
  }
  // Without `encrypted`, the driver ignores the CA and speaks plain text.
  return {
    encrypted: true,
    trust: 'TRUST_CUSTOM_CA_SIGNED_CERTIFICATES',
    trustedCertificates: [caFile],
  };
}

export function readSettings({ setting }: Pick<StoreContext, 'setting'>): Neo4jSettings {
  const stated = (name: string): string | undefined => {
    const value = setting(name);
    return value === '' ? undefined : value;
  };
  const url = parseUri(stated('NEO4J_URI') ?? DEFAULT_URI);
  const trustsAll = parseSwitch('NEO4J_TRUST_ALL', stated('NEO4J_TRUST_ALL'));
  const tls = tlsOf(stated('NEO4J_CA_CERT'), trustsAll);
  // The driver refuses TLS options beside a scheme that also asks for TLS.
  const scheme = tls.encrypted ? url.protocol.replace(/\+\w+/, '') : url.protocol;
  return {
    uri: `${scheme}//${url.host}${url.search}`,
    user: stated('NEO4J_USER') ?? stated('NEO4J_USERNAME') ?? DEFAULT_USER,
    password: stated('NEO4J_PASSWORD'),
    database: stated('NEO4J_DATABASE'),
    tls,
  };
}
