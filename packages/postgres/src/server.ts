import type { Database } from './database.js';

export interface ServerStatus {
  location: string;
  server_version: string;
  /** Whether the connection that the server sees uses TLS. */
  encrypted: boolean;
}

export async function serverStatus({ location, query }: Database): Promise<ServerStatus> {
  const [server] = await query<{ version: string; ssl: boolean | null }>(
    `SELECT current_setting('server_version') AS version,
            (SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid())`,
  );
  return { location, server_version: server?.version ?? '', encrypted: server?.ssl ?? false };
}
