import { existsSync } from 'node:fs';
import { HOOK_CLIENTS, hookConfig, type HookClient } from '@zaxy/capture';
import { hooksOf } from '@zaxy/capture/internal';
import { readTextFile, type Finding, type Settings } from '@zaxy/workspace';
import { launcherOf, registrationOf } from '../base/client-home.js';
import { hostOf } from '../base/host.js';
import { PRESETS } from '../base/presets.js';
import { companionsOf } from '../setup/hooks.js';
import { Installation } from '../setup/installation.js';
import { mcpByCommand } from '../setup/mcp.js';
import { runInit } from '../setup/place.js';
import { lackOfTrust } from '../setup/trust.js';
import { clientStatus, hookEntry, speaksMcp } from './client-status.js';
import { checkHooks } from './hook-check.js';
import { checkServers } from './server-check.js';

/** One of doctor's checks. A session's context is more than it needs. */
export interface ClientCheck {
  name: string;
  run(context: { services: { settings: Settings } }): Promise<Finding>;
}

async function hookFault(settings: Settings, client: HookClient): Promise<Finding | undefined> {
  const [found, host] = [await hookEntry(settings, client), hostOf(settings)];
  const launcher = launcherOf(settings, client);
  if (registrationOf(settings, client) && !(found && existsSync(launcher))) {
    const message = `The ${client} hooks cannot run: ${found ? launcher : 'their entry'} is gone.`;
    return { status: 'error', message, fix: runInit(settings) };
  }
  for (const file of found ? companionsOf(settings, client) : []) {
    const text = existsSync(file.path) ? readTextFile(file.path) : undefined;
    const step = await file.stepByHand?.(text);
    if (step)
      return { status: 'warning', message: `The ${client} hooks may not be loaded.`, fix: step };
    if ((await file.add(text)) === text) continue;
    const message = `${file.path} lacks what loads the ${client} hooks.`;
    return { status: 'error', message, fix: `Run \`zaxy init --preset local-${client}\`.` };
  }
  const hooks = found && { path: found.file.path, text: readTextFile(found.file.path) };
  const lack = hooks && (await lackOfTrust(settings, client, hooks));
  if (lack) return { status: 'warning', ...lack };
  // A file that the team shares is not `init`'s to write, unless the client has no other.
  const local = hookConfig(client, host, 'local');
  if (!found || (found.file.scope === 'project' && found.file.path !== local.path))
    return undefined;
  const events = Object.keys(hooksOf(client).settings(host, found.file.scope).timeouts);
  const lacking = events.filter((event) => !(event in found.entry));
  if (lacking.length === 0) return undefined;
  const message = `${found.file.path} has no hook of Zaxy's for ${lacking.join(', ')}.`;
  const isOlder = lacking.every((event) => event.startsWith('Subagent'));
  // Release 0.1 installed none for subagents, and all that it did install still works.
  if (isOlder)
    return {
      status: 'ok',
      message: `${message} Run \`zaxy init\` to brief subagents and keep their answers too.`,
    };
  return { status: 'warning', message, fix: runInit(settings) };
}

async function checkClients(settings: Settings, installation: Installation): Promise<Finding> {
  const remarks: string[] = [];
  for (const client of HOOK_CLIENTS) {
    const fault = await hookFault(settings, client);
    if (fault && fault.status !== 'ok') return fault;
    if (fault) remarks.push(fault.message);
  }
  const clients = await clientStatus(settings);
  if (clients.length === 0) {
    const presets = [...PRESETS.keys()].join('` or `');
    const fix = `Run \`zaxy init --preset ${presets}\`, or use --mcp-client.`;
    return { status: 'warning', message: 'No agent is connected to this project.', fix };
  }
  const lacking = HOOK_CLIENTS.find((id) =>
    clients.some(({ client, mcp }) => client === id && !mcp && speaksMcp(id)),
  );
  if (lacking) {
    const launch = installation.serverLaunch(lacking);
    const command = mcpByCommand(lacking)?.commands(launch, hostOf(settings)).add;
    const fix = command ? `Run: ${command.text}` : runInit(settings);
    return { status: 'warning', message: `${lacking} has the hooks but not the MCP server.`, fix };
  }
  const names = clients.map(
    ({ client, mcp, hooks }) =>
      `${client} (${[mcp && 'MCP', hooks && 'hooks'].filter(Boolean).join(' and ')})`,
  );
  return { status: 'ok', message: [`Connected: ${names.join(', ')}.`, ...remarks].join(' ') };
}

/** Doctor's checks of the clients' settings. `cliFolder` is the folder of `@zaxy/cli`. */
export function clientChecks(cliFolder: string): ClientCheck[] {
  const checks = { clients: checkClients, hooks: checkHooks, mcp: checkServers };
  return Object.entries(checks).map(([name, check]) => ({
    name,
    run: ({ services: { settings } }) => check(settings, new Installation(cliFolder, settings)),
  }));
}
