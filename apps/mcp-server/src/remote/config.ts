import { hostname } from 'node:os';
import { ZaxyError } from '@zaxy/eventloom';
import type { Settings } from '@zaxy/memory';
import { defaultOf, type SettingWithDefault } from '@zaxy/memory/internal';
import type { Rate } from './rate-limit.js';
import type { Sources } from './source.js';

export interface RemoteConfig extends Sources {
  sharedToken: string | undefined;
  sessionHeader: string;
  rate: Rate | undefined;
  tls: { cert: string; key: string } | undefined;
}

function invalid(message: string, remediation: string): ZaxyError {
  return new ZaxyError('invalid_settings', message, { remediation });
}

export function readConfig({ get }: Settings, boundHost: string): RemoteConfig {
  const list = (name: string): string[] => (get(name) ?? '').split(/[\s,]+/).filter(Boolean);
  const valueOf = (name: SettingWithDefault): string => get(name) ?? defaultOf(name);
  const wholeNumber = (name: SettingWithDefault): number => {
    const text = valueOf(name);
    if (/^[1-9]\d{0,8}$/.test(text)) return Number(text);
    throw invalid(`${name} must be a whole number above 0.`, `The default is ${defaultOf(name)}.`);
  };
  const [cert, key] = [get('MCP_TLS_CERT'), get('MCP_TLS_KEY')];
  if (!cert !== !key) {
    throw invalid(
      'TLS needs a certificate and a key.',
      'Set MCP_TLS_CERT_FILE and MCP_TLS_KEY_FILE.',
    );
  }
  return {
    sharedToken: get('MCP_REMOTE_AUTH_TOKEN'),
    sessionHeader: valueOf('MCP_REMOTE_SESSION_HEADER').toLowerCase(),
    hosts: [boundHost, hostname(), ...list('MCP_ALLOWED_HOSTS')],
    origins: list('MCP_ALLOWED_ORIGINS'),
    rate: /^(?:false|0|no|off)$/i.test(valueOf('MCP_RATE_LIMIT_ENABLED'))
      ? undefined
      : {
          requests: wholeNumber('MCP_RATE_LIMIT_REQUESTS'),
          windowSeconds: wholeNumber('MCP_RATE_LIMIT_WINDOW_SECONDS'),
        },
    tls: cert && key ? { cert, key } : undefined,
  };
}
