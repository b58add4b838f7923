import { spawnSync } from 'node:child_process';
import { dirname, join } from 'node:path';
import { systemCodeOf, ZaxyError } from '@zaxy/eventloom';

/** By backend: its service in the compose file, and the settings that reach it. */
const SERVICES = new Map<string, { service: string; settings: Record<string, string> }>([
  [
    'neo4j',
    {
      service: 'neo4j',
      settings: { NEO4J_URI: 'bolt://localhost:7687', NEO4J_PASSWORD: 'testpassword' },
    },
  ],
  [
    'pggraph',
    {
      service: 'postgres',
      settings: { PGGRAPH_DSN: 'postgresql://postgres:postgres@localhost:5432/zaxy' },
    },
  ],
]);

/** The settings of the development server for a backend; none for one that needs no server. */
export function serverSettings(backend: string): Record<string, string> {
  return SERVICES.get(backend.toLowerCase())?.settings ?? {};
}

/** Brings up the backend's development server, if it has one, and waits until it is healthy. */
export function startServer(backend: string, cliFolder: string): void {
  const service = SERVICES.get(backend.toLowerCase())?.service;
  if (!service) return;
  const file = join(cliFolder, 'compose.yaml');
  // Windows would otherwise look for a docker.exe in the project first.
  const cwd = dirname(process.execPath);
  const { status, error } = spawnSync(
    'docker',
    ['compose', '--file', file, 'up', '--detach', '--wait', service],
    { cwd, stdio: ['ignore', 2, 2] },
  );
  if (status === 0) return;
  const isMissing = systemCodeOf(error) === 'ENOENT';
  throw new ZaxyError(
    'backend_unavailable',
    isMissing ? 'Docker is not installed.' : `Docker Compose could not start ${service}.`,
    {
      remediation: `${isMissing ? 'Install Docker with Compose' : 'Check that Docker runs and has Compose 2'}, or start a server yourself and use --infra check.`,
      cause: error,
    },
  );
}
