import { existsSync } from 'node:fs';
import { HOOK_CLIENTS, hookConfig, MCP_CLIENTS, type ConfigFile } from '@zaxy/capture';
import type { HookClient, McpClient } from '@zaxy/capture';
import { CLIENTS } from '@zaxy/capture/internal';
import type { JsonObject } from '@zaxy/eventloom';
import { readProjectId, readTextFile, type Settings } from '@zaxy/workspace';
import { registrationOf } from '../base/client-home.js';
import { hostOf } from '../base/host.js';
import type { Client } from '../setup/connect.js';
import { isCopy, projectHooksFile } from '../setup/hooks.js';
import { fileWithEntry, hasMcpFile, mcpByCommand, mcpFile, servesWorkspace } from '../setup/mcp.js';
import { enabledPlugins } from '../setup/plugins.js';

export interface ClientStatus {
  client: string;
  /** The files that hold Zaxy's entries for this project. */
  mcp: string | null;
  hooks: string | null;
}

export function entryIn(file: ConfigFile): Promise<JsonObject | undefined> {
  return existsSync(file.path) ? file.find(readTextFile(file.path)) : Promise.resolve(undefined);
}

export async function hookEntry(
  settings: Settings,
  client: HookClient,
): Promise<{ file: ConfigFile; entry: JsonObject } | undefined> {
  const files = [
    registrationOf(settings, client) && hookConfig(client, hostOf(settings), 'user'),
    projectHooksFile(settings, client, 'local'),
    projectHooksFile(settings, client, 'project'),
  ];
  for (const file of files) {
    const entry = file && (await entryIn(file));
    if (file && entry) return { file, entry };
  }
  return undefined;
}

export async function mcpEntries(
  settings: Settings,
): Promise<{ client: McpClient; path: string; entry: JsonObject }[]> {
  const found: { client: McpClient; path: string; entry: JsonObject }[] = [];
  for (const client of MCP_CLIENTS) {
    const file = mcpFile(client, settings);
    const entry = (await servesWorkspace(file, settings)) ? await entryIn(file) : undefined;
    // A file that two clients read counts for the first.
    if (entry && !found.some(({ path }) => path === file.path))
      found.push({ client, path: file.path, entry });
  }
  return found;
}

export const speaksMcp = (client: string): boolean =>
  CLIENTS.some(({ id, mcp }) => id === client && mcp);

/** The clients that are connected to this project. */
export async function clientStatus(settings: Settings): Promise<ClientStatus[]> {
  const clients = new Map<string, ClientStatus>();
  const entries = await mcpEntries(settings);
  for (const { client, path } of entries) clients.set(client, { client, mcp: path, hooks: null });
  for (const client of HOOK_CLIENTS) {
    const hooks = (await hookEntry(settings, client))?.file.path;
    const byCommand = mcpByCommand(client);
    const own = hasMcpFile(client) && mcpFile(client, settings).path;
    const mcp = byCommand
      ? fileWithEntry(byCommand, settings)
      : entries.find(({ path }) => path === own)?.path;
    if (hooks) clients.set(client, { client, mcp: mcp ?? null, hooks });
  }
  for (const { client, path } of await enabledPlugins(settings)) {
    const own = clients.get(client);
    clients.set(client, { client, mcp: own?.mcp ?? path, hooks: own?.hooks ?? path });
  }
  return [...clients.values()];
}

/** The connected clients. None if `init` has something to restore, or only a plugin is on. */
export async function wholeConnections(settings: Settings): Promise<Client[]> {
  const connected = await clientStatus(settings);
  const lacksEntry = ({ client, mcp }: ClientStatus): boolean =>
    !mcp && MCP_CLIENTS.some((each) => each === client);
  if (!readProjectId(settings.root) || isCopy(settings) || connected.some(lacksEntry)) return [];
  return connected.some(({ hooks }) => hooks)
    ? connected.map(({ client }) => client as Client)
    : [];
}
