import { spawnSync } from 'node:child_process';
import { dirname, resolve } from 'node:path';
import { systemCodeOf, ZaxyError } from '@zaxy/eventloom';
import type { DevServer, StoreDeclaration } from '@zaxy/projection';
import { loadIfInstalled } from '../util/optional-packages.js';
import { requireDeclaration, serverPackageOf } from './packages.js';

/** Undefined for a backend that has no server, or whose package is not installed. */
export async function devServerOf(backend: string | undefined): Promise<DevServer | undefined> {
  const name = serverPackageOf(backend);
  return name ? (await loadIfInstalled<StoreDeclaration>(name))?.devServer : undefined;
}

/** Waits until the server is healthy. */
export function startDevServer({ composeFile: file, service }: DevServer): void {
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

function requireDevServer(backend: string, from?: string): DevServer | undefined {
  const name = serverPackageOf(backend);
  return name ? requireDeclaration(name, from)?.devServer : undefined;
}

/** The settings of the development server for a backend; none for one that needs no server. */
export function serverSettings(backend: string): Record<string, string> {
  return { ...requireDevServer(backend)?.settings };
}

/** Starts the development server, if any, of a backend that is installed beside the CLI. */
export function startServer(backend: string, cliFolder: string): void {
  const server = requireDevServer(backend, resolve(cliFolder, 'package.json'));
  if (server) startDevServer(server);
}
