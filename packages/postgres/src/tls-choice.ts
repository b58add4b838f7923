import { isLocalHost } from '@zaxy/eventloom';
import { invalidSettings } from './failure.js';
import { libpqVariable, type SettingReader } from './setting-reader.js';

export type TlsMode = 'disable' | 'prefer' | 'no-verify' | 'verify-ca' | 'verify-full';
export type ChannelBinding = 'disable' | 'prefer' | 'require';

/** What the settings ask for. The connection and the production check both go by it. */
export interface TlsChoice {
  mode: TlsMode;
  channelBinding: ChannelBinding;
  isRemote: boolean;
}

/** Given some of these, the driver would discard our TLS options, the CA among them. */
export const TLS_PARAMETERS = [
  'ssl',
  'sslmode',
  'sslrootcert',
  'sslcert',
  'sslkey',
  'sslpassword',
  'uselibpqcompat',
];

/** Unlike libpq's, this `require` verifies: users rely on that. */
const OWN_MODES: Record<string, TlsMode> = {
  disable: 'disable',
  'no-verify': 'no-verify',
  require: 'verify-full',
};

/** `allow` reaches the same servers as `prefer`, and nothing is gained by trying plain text first. */
const SSL_MODES: Record<string, TlsMode> = {
  ...OWN_MODES,
  allow: 'prefer',
  prefer: 'prefer',
  'verify-ca': 'verify-ca',
  'verify-full': 'verify-full',
  false: 'disable',
  true: 'verify-full',
  0: 'disable',
  1: 'verify-full',
};

const BINDINGS: Record<string, ChannelBinding> = {
  disable: 'disable',
  prefer: 'prefer',
  require: 'require',
};

/** The value is not shown: one from a mangled URL may hold part of the password. */
function oneOf<T>(known: Record<string, T>, name: string, value?: string | null): T | undefined {
  if (!value) return undefined;
  const word = value.trim().toLowerCase();
  if (Object.hasOwn(known, word)) return known[word];
  const words = Object.keys(known).filter((each) => !/^(?:true|false|\d)$/.test(each));
  throw invalidSettings(`${name} has an unknown value.`, `Use one of: ${words.join(', ')}.`);
}

function statedMode(query: URLSearchParams, setting: SettingReader, isRemote: boolean): TlsMode {
  const own = oneOf(OWN_MODES, 'ZAXY_PG_SSL', setting('ZAXY_PG_SSL'));
  if (own) return own;

  const inUrl = oneOf(SSL_MODES, "The URL's sslmode", query.get('sslmode') ?? query.get('ssl'));
  // Production accepts such a URL, so it must not be one that an attacker can turn to plain text.
  const isGuarded = isRemote && /^prod(?:uction)?$/i.test(setting('ZAXY_ENV') ?? '');
  if (inUrl) return inUrl === 'prefer' && isGuarded ? 'verify-full' : inUrl;

  const inEnvironment = oneOf(SSL_MODES, 'PGSSLMODE', libpqVariable('PGSSLMODE', setting));
  if (inEnvironment === 'verify-ca') return inEnvironment;
  // PGSSLMODE may be meant for another database, so it cannot undo a certificate named for this one.
  if (setting('ZAXY_PG_CA') || query.has('sslrootcert') || query.get('sslcert'))
    return 'verify-full';
  if (inEnvironment) return inEnvironment;
  if (libpqVariable('PGSSLROOTCERT', setting) === 'system') return 'verify-full';
  if (query.get('sslnegotiation') === 'direct') return 'verify-full';
  return channelBindingOf(query, setting) === 'require' ? 'prefer' : 'disable';
}

function channelBindingOf(query: URLSearchParams, setting: SettingReader): ChannelBinding {
  return (
    oneOf(BINDINGS, "The URL's channel_binding", query.get('channel_binding')) ??
    oneOf(BINDINGS, 'PGCHANNELBINDING', libpqVariable('PGCHANNELBINDING', setting)) ??
    'disable'
  );
}

export function tlsChoice(
  { hostname, searchParams: query }: URL,
  setting: SettingReader,
): TlsChoice {
  const host =
    query.getAll('host').at(-1) ||
    hostname ||
    process.env.PGHOST ||
    setting('PGHOST') ||
    'localhost';
  const isRemote = !isLocalHost(host);
  const stated = statedMode(query, setting, isRemote);
  // A server never offers TLS on a Unix socket.
  const mode = /^(?:\/|%2F)/i.test(host) ? 'disable' : stated;
  const channelBinding = channelBindingOf(query, setting);
  if (channelBinding !== 'require' || mode !== 'disable') return { mode, channelBinding, isRemote };
  throw invalidSettings(
    'channel_binding=require needs TLS, which is off for this connection.',
    'Use a host name with sslmode=require, or set channel_binding=prefer.',
  );
}

/** Whether a server without TLS will do. */
export const allowsPlainText = ({ mode, channelBinding }: TlsChoice): boolean =>
  mode === 'prefer' && channelBinding !== 'require';
