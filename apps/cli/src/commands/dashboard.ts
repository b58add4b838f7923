import { statSync } from 'node:fs';
import { InvalidArgumentError, type Command } from 'commander';
import { CLI_FOLDER } from '../cli-folder.js';
import { memoryCommand, withSession, type CommonFlags } from '../command.js';
import { portNumber, stopSignal } from '../listening.js';
import { report } from '../output.js';

interface DashboardFlags extends CommonFlags {
  workspace?: string;
  domain?: string;
  host: string;
  port: number;
  allowHost?: string[];
}

function folder(value: string): string {
  if (statSync(value, { throwIfNoEntry: false })?.isDirectory()) return value;
  throw new InvalidArgumentError('There is no such folder.');
}

async function run(flags: DashboardFlags): Promise<void> {
  const { startDashboard } = await import('@zaxy/dashboard');
  const { host, port, allowHost: allowedHosts } = flags;
  const stopped = stopSignal();
  await withSession(
    flags,
    async (session, memory) => {
      const options = { host, port, allowedHosts, cliFolder: CLI_FOLDER };
      const dashboard = await startDashboard(memory, options);
      report(
        flags,
        { url: dashboard.url, session_id: session.id },
        ({ url }) => `The memory of ${session.id}, read-only: ${url}\nPress Ctrl+C to stop.`,
      );
      await stopped;
      dashboard.close();
    },
    { readOnly: true, cwd: flags.workspace, settings: { ZAXY_DOMAIN: flags.domain } },
  );
}

export function addDashboard(program: Command): void {
  memoryCommand(program, 'dashboard', 'view memory in a browser (read-only)')
    .option('--workspace <folder>', 'the project (default: the current folder)', folder)
    .option('--domain <name>', 'use <name>-default as the default session')
    .option(
      '--host <address>',
      'the address to listen on; any but loopback needs ZAXY_DASHBOARD_TOKEN',
      '127.0.0.1',
    )
    .option('--port <number>', 'the port to listen on, or 0 for any free port', portNumber, 8765)
    .option('--allow-host <name...>', 'other host names to accept requests for')
    .action(run);
}
