import type { JsonObject } from '@zaxy/eventloom';
import { argumentsFor, type ConfigFile } from '../../config/contract.js';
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
