import { argumentsFor, SERVER_NAME, type ConfigFile, type Launch } from '../../config/contract.js';
import { COMMON_TIMEOUTS, hookLine, type HookSettings } from '../../config/hook-entry.js';
import type { ShellCommand } from '../../config/shell.js';
import { posixCommand, windowsCommand } from '../../config/shell.js';
import { joinOn, type Host } from '../../host.js';
import { codexHome } from './folders.js';

/** Codex has no untracked settings file, so `local` is the project's. */
export function codexHookSettings(host: Host, scope: ConfigFile['scope']): HookSettings {
  const folder = scope === 'user' ? codexHome(host) : joinOn(host, host.projectRoot, '.codex');
  return {
    path: joinOn(host, folder, 'hooks.json'),
    scope: scope === 'user' ? scope : 'project',
    timeouts: COMMON_TIMEOUTS,
    invocation: (launch) => ({ command: hookLine(host, launch, 'codex') }),
    // Trust goes by place, so moving one of the user's hooks would switch it off.
    keepsPlaces: true,
  };
}

export function codexMcpCommands(
  launch: Launch,
  host: Pick<Host, 'platform'>,
): { add: ShellCommand; remove: ShellCommand } {
  const quote = host.platform === 'win32' ? windowsCommand : posixCommand;
  const command = (verb: string, ...rest: string[]): ShellCommand => {
    const argv = ['codex', 'mcp', verb, SERVER_NAME, ...rest];
    return { argv, text: quote(argv) };
  };
  const env = Object.entries(launch.env ?? {}).flatMap((pair) => ['--env', pair.join('=')]);
  const add = command('add', ...env, '--', launch.command, ...argumentsFor(launch, 'serve'));
  return { add, remove: command('remove') };
}
