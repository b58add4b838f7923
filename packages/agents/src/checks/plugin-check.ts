import { HOOK_CLIENTS } from '@zaxy/capture';
import type { Finding, Settings } from '@zaxy/workspace';
import { enabledPlugins } from '../setup/plugins.js';
import { hookEntry } from './client-status.js';

/** Undefined unless a client has only the plugin, which nothing but that client can start. */
export async function untriedPlugins(
  settings: Settings,
  part: 'hooks' | 'MCP server',
): Promise<Finding | undefined> {
  const titles: string[] = [];
  for (const { client, title } of await enabledPlugins(settings)) {
    const hooked = HOOK_CLIENTS.find((each) => each === client);
    if (hooked && !(await hookEntry(settings, hooked))) titles.push(title);
  }
  if (titles.length === 0) return undefined;
  return {
    status: 'warning',
    message: `Doctor cannot try the plugin's ${part}, which ${titles.join(' and ')} must start.`,
    fix: 'Have a conversation, and see that `zaxy hook-status` shows it. Codex skips hooks until you trust them in /hooks.',
  };
}
