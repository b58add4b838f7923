import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { mcpConfig, type ConfigFile, type McpClient } from '@zaxy/capture';
import { clientOf, mcpFormatOf, type ClientId, type McpByCommand } from '@zaxy/capture/internal';
import { isObject, type JsonObject } from '@zaxy/eventloom';
import { readTextFile, type Settings } from '@zaxy/workspace';
import { hostOf } from '../base/host.js';
import { mcpPathOf } from '../base/mcp-path.js';
import { readToml } from '../base/toml.js';
import { serverWords } from './installation.js';

export const hasMcpFile = (client: ClientId): client is McpClient =>
  'keys' in (clientOf(client).mcp ?? {});

/** Undefined for a client whose entry Zaxy writes itself. */
export function mcpByCommand(client: ClientId): McpByCommand | undefined {
  const { mcp } = clientOf(client);
  return mcp && 'commands' in mcp ? mcp : undefined;
}

/** The file in which the client itself has put Zaxy's entry. */
export function fileWithEntry(mcp: McpByCommand, settings: Settings): string | undefined {
  return mcp
    .files(hostOf(settings))
    .find((path) => existsSync(path) && mcp.entryPattern.test(readTextFile(path)));
}

export async function entryByCommand(mcp: McpByCommand, path: string): Promise<JsonObject> {
  const servers = (await readToml(path))[mcp.table];
  return isObject(servers) && isObject(servers.zaxy) ? servers.zaxy : {};
}

/** Whether the user has added the entry, and all the files that it names are still there. */
export async function hasLiveEntry(mcp: McpByCommand, settings: Settings): Promise<boolean> {
  const path = fileWithEntry(mcp, settings);
  const entry = path && (await entryByCommand(mcp, path).catch(() => undefined));
  return !!entry && serverWords(entry).every((word) => !isAbsolute(word) || existsSync(word));
}

export function mcpFile(client: McpClient, settings: Settings): ConfigFile {
  const host = hostOf(settings);
  return { ...mcpConfig(client, host), path: mcpPathOf(mcpFormatOf(client), host) };
}

/** A user's file has one entry, which may be another project's. */
export async function servesWorkspace(file: ConfigFile, settings: Settings): Promise<boolean> {
  if (!existsSync(file.path)) return false;
  const text = readTextFile(file.path);
  // A file that has nothing of Zaxy's need not be one that Zaxy can parse.
  if (!text.includes('zaxy')) return false;
  if (file.scope !== 'user') return true;
  return serverWords((await file.find(text)) ?? {}).includes(settings.eventloomPath);
}
