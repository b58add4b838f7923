import { toZaxyError, ZaxyError, type ErrorBody } from '@zaxy/eventloom';
import type { Settings } from '../settings/settings.js';
import { loadOptional } from '../util/optional-packages.js';
import { DATABASE_LOG_PACKAGE, storePackageOf } from './packages.js';
import { assertSafeDatabases } from './production.js';

export interface PostgresServer {
  location: string;
  server_version: string;
  encrypted: boolean;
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
