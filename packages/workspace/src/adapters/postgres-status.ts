import { toZaxyError, ZaxyError, type ErrorBody, type Risk } from '@zaxy/eventloom';
import type { Settings } from '../settings/settings.js';
import { loadOptional } from '../util/optional-packages.js';
import { DATABASE_LOG_PACKAGE, serverPackageOf, storePackageOf } from './packages.js';
import { assertSafeDatabases } from './production.js';

export interface PostgresServer {
  location: string;
  server_version: string;
  encrypted: boolean;
  /** What lets others reach Zaxy's tables or its connection. An older package does not say. */
  risks?: Risk[];
}

export interface PostgresLog extends PostgresServer {
  sessions: { session_id: string; events: number }[];
}

export interface PostgresStore extends PostgresServer {
  traversal: string;
  capabilities: Record<string, boolean>;
  counts: Record<string, number>;
}

/** Null for a part whose URL is not set. One part's failure does not hide the other. */
export interface PostgresStatus {
  log: PostgresLog | { error: ErrorBody } | null;
  store: PostgresStore | { error: ErrorBody } | null;
}

interface StatusModule<T> {
  databaseStatus: (options: { url: string; setting: Settings['get'] }) => Promise<T>;
}

async function part<T>(
  settings: Settings,
  urlName: string,
  packageName: string,
): Promise<T | { error: ErrorBody } | null> {
  const url = settings.get(urlName);
  if (!url) return null;
  try {
    await assertSafeDatabases(settings, [packageName]);
    const { databaseStatus } = await loadOptional<StatusModule<T>>(packageName, urlName);
    return await databaseStatus({ url, setting: settings.get });
  } catch (error) {
    return { error: toZaxyError(error).toJSON() };
  }
}

export async function postgresStatus(settings: Settings): Promise<PostgresStatus> {
  const [log, store] = await Promise.all([
    part<PostgresLog>(settings, 'EVENTLOOM_URL', DATABASE_LOG_PACKAGE),
    part<PostgresStore>(settings, 'PGGRAPH_DSN', storePackageOf('pggraph')),
  ]);
  if (log ?? store) return { log, store };
  throw new ZaxyError('invalid_settings', 'No PostgreSQL database is configured.', {
    remediation: 'Set EVENTLOOM_URL for the log, or PGGRAPH_DSN for the graph store.',
  });
}

/** The setting and the package of each PostgreSQL database that holds the log or the graph. */
export function postgresInUse({ get }: Settings): [urlName: string, packageName: string][] {
  const store = storePackageOf('pggraph');
  const parts: [string, string][] = [['EVENTLOOM_URL', DATABASE_LOG_PACKAGE]];
  if (serverPackageOf(get('PROJECTION_BACKEND')) === store) parts.push(['PGGRAPH_DSN', store]);
  return parts.filter(([urlName]) => get(urlName));
}

/** Asks each database in use. One that cannot be asked gives a warning. */
export async function postgresAccessRisks(settings: Settings): Promise<Risk[]> {
  const risks: Risk[] = [];
  const asked = new Set<string | undefined>();
  for (const [urlName, packageName] of postgresInUse(settings)) {
    if (asked.has(settings.get(urlName))) continue;
    asked.add(settings.get(urlName));
    const status = await part<PostgresServer>(settings, urlName, packageName);
    const message = `Who can reach the tables at ${urlName} was not checked.`;
    if (status && 'error' in status)
      risks.push({ status: 'warning', message, fix: status.error.remediation });
    else {
      const fix = `Update its package: npm i ${packageName}@latest`;
      risks.push(...(status?.risks ?? [{ status: 'warning', message, fix } as const]));
    }
  }
  return risks;
}
