import { spawnSync } from 'node:child_process';
import { dirname, resolve } from 'node:path';
import { systemCodeOf, ZaxyError } from '@zaxy/eventloom';
import type { DevServer, StoreDeclaration } from '@zaxy/projection';
import type { Settings } from '../settings/settings.js';
import { loadIfInstalled } from '../util/optional-packages.js';
import { requireDeclaration, serverPackageOf } from './packages.js';

/** Undefined for a backend that needs no server, and with a warning if its package offers none. */
export async function devServerOf(settings: Settings): Promise<DevServer | undefined> {
  const name = serverPackageOf(settings.get('PROJECTION_BACKEND'));
  const server = name ? (await loadIfInstalled<StoreDeclaration>(name))?.devServer : undefined;
  if (name && !server)
    settings.warnOnce(
      `No server was started: ${name} is not installed, or has no development server. Run \`npm i ${name}@latest\` and try again, or start a server yourself.`,
    );
  return server;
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
