import { existsSync } from 'node:fs';
import type { Hook } from '@zaxy/capture';
import { clientOf, posixCommand } from '@zaxy/capture/internal';
import type { Settings } from '@zaxy/workspace';
import type { HowToAsk } from '../base/agent-memory.js';
import { hostOf } from '../base/host.js';
import { mcpPathOf } from '../base/mcp-path.js';

/**
 * For an agent that has no MCP, or may lack Zaxy's server: a project's entry is not in a new
 * worktree, and some clients do not look for it above the folder that they start in.
 */
export function howToAsk(
  settings: Settings,
  { client }: Hook,
  zaxy: readonly string[],
): HowToAsk | undefined {
  const { mcp } = clientOf(client);
  const command = posixCommand([...zaxy, 'memory', 'checkout']);
  if (!mcp) return { command, mayHaveTools: false };
  if (!('path' in mcp)) return undefined;
  const path = mcpPathOf(mcp, { ...hostOf(settings), projectRoot: settings.cwd });
  return existsSync(path) ? undefined : { command, mayHaveTools: true };
}
