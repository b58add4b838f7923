import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { HOOK_CLIENTS, hookConfig, type HookClient, type McpClient } from '@zaxy/capture';
import type { Settings } from '../settings/settings.js';
import { hostOf } from './host.js';

/** What shows that a project is used with a client. Other clients are connected only by name. */
const PROJECT_SIGNS: Partial<Record<McpClient | HookClient, string[]>> = {
  claude: ['.claude', 'CLAUDE.md'],
  codex: ['.codex'],
  cursor: ['.cursor'],
  vscode: ['.vscode/mcp.json'],
  gemini: ['.gemini'],
  opencode: ['opencode.json', 'opencode.jsonc'],
};

export function detectClients(settings: Settings): (McpClient | HookClient)[] {
  const inProject = Object.entries(PROJECT_SIGNS)
    .filter(([, signs]) => signs.some((sign) => existsSync(join(settings.root, sign))))
    .map(([client]) => client as McpClient | HookClient);
  const installed = HOOK_CLIENTS.filter((client) =>
    existsSync(dirname(hookConfig(client, hostOf(settings), 'user').path)),
  );
  return [...new Set([...installed, ...inProject])];
}
