import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { HOOK_CLIENTS, hookConfig, type HookClient } from '@zaxy/capture';
import { CLIENTS } from '@zaxy/capture/internal';
import { readTextFile, type Finding, type Settings } from '@zaxy/workspace';
import { homeNotePath, hostOf } from '../base/host.js';
import { PRESETS } from '../base/presets.js';
import { launcherOf, registrationOf } from '../setup/hooks.js';
import { Installation, serverWords } from '../setup/installation.js';
import { mcpByCommand } from '../setup/mcp.js';
import { clientStatus, hookEntry, mcpEntries } from './client-status.js';
import { handshake } from './handshake.js';

/** One of doctor's checks. A session's context is more than it needs. */
export interface ClientCheck {
  name: string;
  run(context: { services: { settings: Settings } }): Promise<Finding>;
}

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
  // A file that the team shares is not `init`'s to write, unless the client has no other.
  const local = hookConfig(client, hostOf(settings), 'local');
  if (!found || (found.file.scope === 'project' && found.file.path !== local.path))
    return undefined;
  const text = readTextFile(found.file.path);
  const launch = installation.hookLaunch(registration && launcherOf(settings, client));
  if ((await found.file.add(text, launch)) === text) return undefined;
  const message = `The hooks in ${found.file.path} differ from the ones that this Zaxy installs.`;
  return { status: 'warning', message, fix: RUN_INIT };
}

async function checkClients(settings: Settings, installation: Installation): Promise<Finding> {
  for (const client of HOOK_CLIENTS) {
    const fault = await hookFault(settings, installation, client);
    if (fault) return fault;
  }
  const clients = await clientStatus(settings);
  if (clients.length === 0) {
    const presets = [...PRESETS.keys()].join('` or `');
    const fix = `Run \`zaxy init --preset ${presets}\`, or use --mcp-client.`;
    return { status: 'warning', message: 'No agent is connected to this project.', fix };
  }
  const lacking = HOOK_CLIENTS.find((id) =>
    clients.some(({ client, mcp }) => client === id && !mcp),
  );
  if (lacking) {
    const launch = installation.serverLaunch(lacking);
    const command = mcpByCommand(lacking)?.commands(launch, hostOf(settings)).add;
    const fix = command ? `Run: ${command.text}` : RUN_INIT;
    return { status: 'warning', message: `${lacking} has the hooks but not the MCP server.`, fix };
  }
  const names = clients.map(({ client, hooks }) => `${client} (MCP${hooks ? ' and hooks' : ''})`);
  return { status: 'ok', message: `Connected: ${names.join(', ')}.` };
}

async function checkServers(settings: Settings, installation: Installation): Promise<Finding> {
  const commands = (await mcpEntries(settings))
    .filter(({ entry }) => entry.command !== undefined)
    .map(({ path, entry }) => ({ path, words: serverWords(entry) }));
  for (const client of CLIENTS) {
    if (!mcpByCommand(client.id) || !existsSync(homeNotePath(settings.root, client) ?? ''))
      continue;
    const { command, args = [] } = installation.serverLaunch(client.id);
    commands.push({ path: `\`${client.id} mcp add\``, words: [command, ...args, 'serve'] });
  }
  if (commands.length === 0) {
    const message = 'No client is configured to start the MCP server, so it was not tested.';
    return { status: 'warning', message, fix: RUN_INIT };
  }
  let tools = 0;
  for (const { path, words } of commands) {
    const argv = installation.ownServer(words);
    if (!argv) {
      const message = `The command in ${path} does not start this installation of Zaxy, so it was not run.`;
      const isBroken = !installation.exists(words);
      return isBroken
        ? { status: 'error', message: `The command in ${path} does not exist.`, fix: RUN_INIT }
        : { status: 'warning', message, fix: RUN_INIT };
    }
    tools = await handshake(argv, settings.root);
  }
  const where = commands.map(({ path }) => path).join(' and ');
  return {
    status: 'ok',
    message: `The MCP server configured in ${where} answered and lists ${tools} tools.`,
  };
}

/** Doctor's checks of the clients' settings. `cliFolder` is the folder of `@zaxy/cli`. */
export function clientChecks(cliFolder: string): ClientCheck[] {
  return Object.entries({ clients: checkClients, mcp: checkServers }).map(([name, check]) => ({
    name,
    run: ({ services: { settings } }) => check(settings, new Installation(cliFolder, settings)),
  }));
}
