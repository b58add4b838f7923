import { readFileSync } from 'node:fs';
import { parseKeyPairsIntoRecord } from '@opentelemetry/core';
import { ZaxyError } from '@zaxy/eventloom';

export type SettingReader = (name: string) => string | undefined;

export interface Destination {
  url: URL;
  headers: Record<string, string>;
  protobuf: boolean;
  timeoutMs: number;
  ca?: string;
}

const TIMEOUT_MS = 10_000;

export function isOn(value: string | undefined): boolean {
  return /^(?:true|1|yes|on)$/i.test(value ?? '');
}

function invalid(message: string, remediation: string): ZaxyError {
  return new ZaxyError('invalid_settings', message, { remediation });
}

function toUrl(base: string, path: string, name: string): URL {
  if (!/^https?:\/\//i.test(base) || !URL.canParse(base)) {
    throw invalid(`${name} is not an HTTP URL.`, 'Write it as http://host:port.');
  }
  const url = new URL(base);
  if (path) url.pathname = url.pathname.replace(/\/$/, '') + path;
  return url;
}

/** Pathlight takes JSON only, at a path of its own. */
function pathlight(setting: SettingReader): Destination | undefined {
  if (!isOn(setting('PATHLIGHT_ENABLED'))) return undefined;
  const base = setting('PATHLIGHT_URL') ?? 'http://localhost:4100';
  const token = setting('PATHLIGHT_ACCESS_TOKEN');
  return {
    url: toUrl(base, '/v1/otlp/traces', 'PATHLIGHT_URL'),
    headers: token ? { authorization: `Bearer ${token}` } : {},
    protobuf: false,
    timeoutMs: TIMEOUT_MS,
  };
}

function collector(setting: SettingReader): Destination | undefined {
  const own = (name: string): string | undefined => setting(`OTEL_EXPORTER_OTLP_TRACES_${name}`);
  const general = (name: string): string | undefined => setting(`OTEL_EXPORTER_OTLP_${name}`);
  const either = (name: string): string | undefined => own(name) ?? general(name);
  const exporters = setting('OTEL_TRACES_EXPORTER');
  if (exporters ? !/\botlp\b/i.test(exporters) : !either('ENDPOINT')) return undefined;

  const protocol = either('PROTOCOL') ?? 'http/json';
  if (protocol !== 'http/json' && protocol !== 'http/protobuf') {
    throw invalid(
      `Spans cannot be sent over ${protocol}.`,
      'Set OTEL_EXPORTER_OTLP_TRACES_PROTOCOL to http/json or http/protobuf.',
    );
  }
  const base = either('ENDPOINT') ?? 'http://localhost:4318';
  const [timeoutMs, caFile] = [Number(either('TIMEOUT')), either('CERTIFICATE')];
  return {
    url: toUrl(base, own('ENDPOINT') ? '' : '/v1/traces', 'The OTLP endpoint'),
    headers: {
      ...parseKeyPairsIntoRecord(general('HEADERS')),
      ...parseKeyPairsIntoRecord(own('HEADERS')),
    },
    protobuf: protocol === 'http/protobuf',
    timeoutMs: timeoutMs > 0 ? timeoutMs : TIMEOUT_MS,
    ca: caFile && readFileSync(caFile, 'utf8'),
  };
}

/** Each destination gets only its own credentials. */
export function readDestinations(setting: SettingReader): Destination[] {
  if (isOn(setting('OTEL_SDK_DISABLED'))) return [];
  return [pathlight(setting), collector(setting)].filter((each) => each !== undefined);
}
