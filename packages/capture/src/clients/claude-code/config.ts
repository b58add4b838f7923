import type { JsonObject } from '@zaxy/eventloom';
import { HARMLESS_TOOLS, type Addition } from '../../config/additions.js';
import { argumentsFor, SERVER_NAME, type ConfigFile } from '../../config/contract.js';
import { COMMON_TIMEOUTS, type HookSettings } from '../../config/hook-entry.js';
import { posixHookCommand } from '../../config/shell.js';
import { joinOn, type Host } from '../../host.js';
import { claudeHome } from './folders.js';

export function claudeHookSettings(host: Host, scope: ConfigFile['scope']): HookSettings {
  const folder = scope === 'user' ? claudeHome(host) : joinOn(host, host.projectRoot, '.claude');
  return {
    path: joinOn(host, folder, scope === 'local' ? 'settings.local.json' : 'settings.json'),
    scope,
    timeouts: { ...COMMON_TIMEOUTS, PostToolUseFailure: COMMON_TIMEOUTS.PostToolUse },
    invocation(launch): JsonObject {
      const args = argumentsFor(launch, 'hook', '--client', 'claude');
      // On Windows the shell may be Bash or PowerShell; `args` (2.1.139 and later) needs neither.
      if (host.platform === 'win32') return { command: launch.command, args };
      return { command: posixHookCommand([launch.command, ...args], launch.fallback) };
    },
  };
}

export function claudeAllowance(host: Host, scope: ConfigFile['scope']): Addition {
  const value = HARMLESS_TOOLS.map((tool) => `mcp__${SERVER_NAME}__${tool}`);
  return {
    path: claudeHookSettings(host, scope).path,
    scope,
    keys: ['permissions', 'allow'],
    value,
  };
}
