import type { Risk } from '@zaxy/eventloom';
import { inspectAccess } from './access.js';
import type { Database } from './database.js';
import { exposureRisks } from './exposure.js';
import { tlsRisks } from './risks.js';

export interface ServerStatus {
  location: string;
  server_version: string;
  /** Whether Zaxy's connection uses TLS. Behind a pooler, that is the one to the pooler. */
  encrypted: boolean;
  /** What lets others reach Zaxy's tables or its connection. */
  risks?: Risk[];
}

export async function serverStatus(database: Database): Promise<ServerStatus> {
  const { location, query } = database;
  const [server] = await query<{ server_version: string }>('SHOW server_version');
  const { urlName, encrypted, tls } = database.transport();
  // These sound safer than they are. Asking for no TLS, or no check, is left to production's check.
  const lax = ['prefer', 'verify-ca'].includes(tls.mode) ? [...tlsRisks(urlName, tls)] : [];
  const warnings = lax.map((risk): Risk => ({ ...risk, status: 'warning' }));
  return {
    location,
    server_version: server?.server_version ?? '',
    encrypted,
    risks: [...exposureRisks(await inspectAccess(query), urlName), ...warnings],
  };
}
