import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { codexMcpCommands, HOOK_CLIENTS, hookConfig, type HookClient } from '@zaxy/capture';
import { clientStatus, hookEntry, mcpEntries } from '../health/clients.js';
import { readTextFile } from '../settings/env-file.js';
import type { Settings } from '../settings/settings.js';
import { launcherOf, registrationOf } from '../setup/hooks.js';
import { codexCapturePath, hostOf } from '../setup/host.js';
import { Installation, serverWords } from '../setup/installation.js';
import type { Check, Finding } from './doctor.js';
import { handshake } from './handshake.js';

const RUN_INIT = 'Run `zaxy init`.';

async function hookFault(
  settings: Settings,
  installation: Installation,
  client: HookClient,
): Promise<Finding | undefined> {
  const found = await hookEntry(settings, client);
  const registration = registrationOf(settings, client);
  const needed = registration
    ? [launcherOf(settings, client), resolve(settings.root, registration.cli ?? '')]
    : [];
  const missing = needed.find((path) => !existsSync(path));
  if (missing ?? (registration && !found)) {
    const message = `The ${client} hooks cannot run: ${missing ?? 'their entry'} is gone.`;
    return { status: 'error', message, fix: RUN_INIT };
  }
  if (!found || found.file.path === hookConfig('claude', hostOf(settings), 'project').path)
    return undefined;
  const text = readTextFile(found.file.path);
  const launch = installation.hookLaunch(registration && launcherOf(settings, client));
  if ((await found.file.add(text, launch)) === text) return undefined;
  const message = `The hooks in ${found.file.path} are not those that this Zaxy would write.`;
  return { status: 'warning', message, fix: RUN_INIT };
}

async function checkClients(settings: Settings, installation: Installation): Promise<Finding> {
  for (const client of HOOK_CLIENTS) {
    const fault = await hookFault(settings, installation, client);
    if (fault) return fault;
  }
  const clients = await clientStatus(settings);
  if (clients.length === 0) {
    const fix = 'Run `zaxy init --preset local-claude` or `local-codex`, or use --mcp-client.';
    return { status: 'warning', message: 'No agent is connected to this project.', fix };
  }
  const lacking = clients.find(({ mcp }) => !mcp)?.client;
  if (lacking) {
    const { add } = codexMcpCommands(installation.serverLaunch('codex'), hostOf(settings));
    const fix = lacking === 'codex' ? `Run: ${add.text}` : RUN_INIT;
    return { status: 'warning', message: `${lacking} has the hooks but not the MCP server.`, fix };
  }
  const names = clients.map(({ client, hooks }) => `${client} (MCP${hooks ? ' and hooks' : ''})`);
  return { status: 'ok', message: `Connected: ${names.join(', ')}.` };
}

async function checkServers(settings: Settings, installation: Installation): Promise<Finding> {
  const commands = (await mcpEntries(settings))
    .filter(({ entry }) => entry.command !== undefined)
    .map(({ path, entry }) => ({ path, words: serverWords(entry) }));
  if (existsSync(codexCapturePath(settings.root))) {
    const { command, args = [] } = installation.serverLaunch('codex');
    commands.push({ path: '`codex mcp add`', words: [command, ...args, 'serve'] });
  }
  if (commands.length === 0) {
    const message = 'No client is set to start the server, so there was no handshake.';
    return { status: 'warning', message, fix: RUN_INIT };
  }
  let tools = 0;
  for (const { path, words } of commands) {
    const argv = installation.ownServer(words);
    if (!argv) {
      const message = `The command in ${path} is not this Zaxy's own, so it was not run.`;
      const isBroken = !installation.exists(words);
      return isBroken
        ? { status: 'error', message: `The command in ${path} does not exist.`, fix: RUN_INIT }
        : { status: 'warning', message, fix: RUN_INIT };
    }
    tools = await handshake(argv, settings.root);
  }
  const where = commands.map(({ path }) => path).join(' and ');
  return { status: 'ok', message: `The server of ${where} answered and lists ${tools} tools.` };
}

/** Doctor's checks of the clients' settings. `cliFolder` is the folder of `@zaxy/cli`. */
export function clientChecks(cliFolder: string): Check[] {
  return Object.entries({ clients: checkClients, mcp: checkServers }).map(([name, check]) => ({
    name,
    run: ({ services: { settings } }) => check(settings, new Installation(cliFolder, settings)),
  }));
}
