import { OWN_FILE_MARK } from '../../config/additions.js';
import { hookWords, type HookModule } from '../../config/hook-entry.js';
import { tryParseObject } from '../../input/values.js';

const TIMEOUT_SECONDS = 20;
const HOOK_LINE = /^const HOOK = (.*);\r?$/m;

// A plugin runs inside the client, which may not be Node, and serves projects that have different
// versions of Zaxy. So it only hands each event to the hook command.
const BRIDGE = `/** Resolves with what the model should be told, which is often nothing. It never fails. */
function tell(event, fields) {
  return new Promise((resolve) => {
    const options = { timeout: ${TIMEOUT_SECONDS * 1000}, windowsHide: true };
    const done = (error, printed) => resolve(error ? '' : printed.trim());
    const { stdin } = execFile(HOOK.command, HOOK.args, options, done);
    stdin.on('error', () => {}).end(JSON.stringify({ hook_event_name: event, ...fields }));
  }).catch(() => '');
}

const joined = (...texts) => texts.filter(Boolean).join('\\n\\n');
const textIn = (content) =>
  typeof content === 'string' ? content : joined(...(content ?? []).map((part) => part.text));`;

/** The hooks of a client that loads JavaScript. `body` may call `tell`, `joined` and `textIn`. */
export function pluginHooks(client: string, path: string, body: string): HookModule {
  return {
    path,
    scope: 'user',
    timeouts: { plugin: TIMEOUT_SECONDS },
    text(launch) {
      const [command, ...args] = [...(launch.fallback ?? []), ...hookWords(launch, client)];
      return `// ${OWN_FILE_MARK}
import { execFile } from 'node:child_process';

const HOOK = ${JSON.stringify({ command, args })};

${BRIDGE}

${body}`;
    },
    commandIn: (text) => tryParseObject(HOOK_LINE.exec(text)?.[1] ?? ''),
  };
}
