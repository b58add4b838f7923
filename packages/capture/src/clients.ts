import { claudeHookConfig } from './claude-code/config.js';
import { claudeFolders } from './claude-code/folders.js';
import { codexHookConfig } from './codex/config.js';
import { codexFolders } from './codex/folders.js';
import type { ConfigFile } from './config/contract.js';
import type { HookClient } from './hooks/client-hook.js';
import type { Host, TranscriptFolder } from './host.js';

const CLIENTS = {
  claude: { folders: claudeFolders, hooks: claudeHookConfig },
  codex: { folders: codexFolders, hooks: codexHookConfig },
};

/** Where a client keeps its transcripts. The folders need not exist. */
export function transcriptFolders(client: HookClient, host: Host): TranscriptFolder[] {
  return CLIENTS[client].folders(host);
}

/** The file in which a client lists its hooks. */
export function hookConfig(client: HookClient, host: Host, scope: ConfigFile['scope']): ConfigFile {
  return CLIENTS[client].hooks(host, scope);
}
