import type { ConfigFile } from '../config/contract.js';
import type { Handler } from '../config/hook-entry.js';
import { hooksFile, zaxyHandlers } from '../config/hooks.js';
import { mcpFile } from '../config/mcp.js';
import { openSettings } from '../config/settings-text.js';
import type { Host, TranscriptFolder } from '../host.js';
import { clientOf, HOOK_CLIENTS, hooksOf, mcpFormatOf } from './clients.js';
import type { HookClient, McpClient } from './clients.js';

/** Where a client keeps its transcripts. The folders need not exist. */
export function transcriptFolders(client: HookClient, host: Host): TranscriptFolder[] {
  return clientOf(client).transcripts?.folders(host) ?? [];
}

/** The file in which a client lists its hooks. */
export function hookConfig(client: HookClient, host: Host, scope: ConfigFile['scope']): ConfigFile {
  return hooksFile(hooksOf(client).settings(host, scope), HOOK_CLIENTS);
}

/** Zaxy's handlers in the text of such a file. */
export async function handlersIn(path: string, text: string): Promise<Handler[]> {
  return zaxyHandlers(await openSettings(path, 'jsonc', text), HOOK_CLIENTS);
}

/** The file in which a client lists its MCP servers. */
export function mcpConfig(client: McpClient, host: Host): ConfigFile {
  return mcpFile(mcpFormatOf(client), host);
}
