import { OWN_FILE_MARK } from '../../config/additions.js';
import { hookLine, type HookSettings } from '../../config/hook-entry.js';
import { joinOn, type Host } from '../../host.js';
import { objectOf, objectsOf, tryParseObject } from '../../input/values.js';
import { copilotHome } from './folders.js';

/** Under these names, and not under its own, the client says in a payload which event it is. */
const TIMEOUTS = {
  SessionStart: 20,
  UserPromptSubmit: 10,
  PostToolUse: 10,
  PreCompact: 10,
  Stop: 10,
  SessionEnd: 10,
};

export function copilotHookSettings(host: Host): HookSettings {
  const shell = host.platform === 'win32' ? 'powershell' : 'bash';
  return {
    path: joinOn(host, copilotHome(host), 'hooks', 'zaxy.json'),
    scope: 'user',
    timeouts: TIMEOUTS,
    text(launch) {
      const line = hookLine(host, launch, 'copilot');
      const hooks = Object.fromEntries(
        Object.entries(TIMEOUTS).map(([event, timeoutSec]) => [
          event,
          [{ type: 'command', [shell]: line, timeoutSec }],
        ]),
      );
      return `${JSON.stringify({ $comment: OWN_FILE_MARK, version: 1, hooks }, null, 2)}\n`;
    },
    commandIn(text) {
      const [handler] = objectsOf(objectOf(tryParseObject(text)?.hooks).SessionStart);
      const command = handler?.[shell];
      return command ? { command } : undefined;
    },
  };
}
