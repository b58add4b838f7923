import { claudeFolders } from './claude-code/folders.js';
import { codexFolders } from './codex/folders.js';
import type { HookClient } from './hooks/client-hook.js';
import type { Host, TranscriptFolder } from './host.js';

/** Where a client keeps its transcripts. The folders need not exist. */
export function transcriptFolders(client: HookClient, host: Host): TranscriptFolder[] {
  return client === 'claude' ? claudeFolders(host) : codexFolders(host);
}
