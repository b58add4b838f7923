// The whole process of `zaxy hook` and `zaxy hook-event`. It is bundled apart from the other
// commands, and loads the code that reads memory only when it needs it. Any import of
// `@zaxy/memory` here keeps esbuild from dropping unused code, and costs each hook 2 ms.
import { writeSync } from 'node:fs';
import { join } from 'node:path';
import { HOOK_CLIENTS, HookRun } from '@zaxy/agents';
import { invalidRequest, systemCodeOf, toZaxyError } from '@zaxy/eventloom';
import { loadBundle } from '../bundles/host.js';
import { CLI_FOLDER } from '../cli-folder.js';
import { printable } from '../output.js';
import { EVENT_FLAGS } from './flags.js';
import type * as FullMemory from './full-memory.js';
import { readHookInput } from './input.js';
import { shortenedJson } from './shorten.js';

export { pluginServes } from '@zaxy/agents';

const COMMON_FLAGS = ['eventloom-path', 'session-id', 'projection-backend'];
const SWITCHES = ['json', 'plugin'];
const USAGE = 'Add --help for usage.';

interface Arguments {
  /** In camel case. */
  flags: Record<string, string | undefined>;
  words: string[];
  fault?: string;
}

/** By hand: commander, and `util.parseArgs` too, would cost each hook milliseconds to load. */
function parse(args: string[], known: readonly string[]): Arguments {
  const found: Arguments = { flags: {}, words: [] };
  for (let arg = args.shift(); arg !== undefined; arg = args.shift()) {
    const [, name, attached] = /^--([^=]*)(?:=(.*))?$/s.exec(arg) ?? [];
    if (name === undefined) found.words.push(arg);
    else if (SWITCHES.includes(name)) found.flags[name] = 'true';
    else if (!known.includes(name)) found.fault ??= `Unknown option --${name}.`;
    else {
      const value = attached ?? args.shift();
      if (value === undefined) found.fault ??= `--${name} needs a value.`;
      found.flags[name.replace(/-./g, (pair) => pair.charAt(1).toUpperCase())] = value;
    }
  }
  return found;
}

/** Without the streams, which are slow to load. A reader that has gone away gets nothing. */
function write(fd: 1 | 2, text: string): void {
  const bytes = Buffer.from(text && `${text}\n`);
  for (let done = 0; done < bytes.length;) {
    try {
      done += writeSync(fd, bytes, done);
    } catch (error) {
      if (systemCodeOf(error) !== 'EAGAIN') return;
    }
  }
}

async function act(
  hook: HookRun,
  isClient: boolean,
  { flags, words, fault }: Arguments,
  input: string | undefined,
): Promise<string> {
  if (fault) throw invalidRequest(fault, USAGE);
  if (!isClient) {
    const events = await hook.trigger(words.join(' '), flags);
    return flags.json ? JSON.stringify({ events }, null, 2) : '';
  }
  const client = HOOK_CLIENTS.find((name) => name === flags.client?.replace(/-(?:code|cli)$/, ''));
  if (!client) throw invalidRequest(`--client must be one of: ${HOOK_CLIENTS.join(', ')}.`, USAGE);
  // An older launcher hands over the input whole.
  return hook.client(
    client,
    input === undefined ? await readHookInput() : shortenedJson(Buffer.from(input)),
  );
}

/**
 * Always exits with 0, since any other status disturbs the agent. Launchers that older versions
 * installed call this with the input that they have read, so its shape must stay.
 */
export function run([command, ...args]: string[], input?: string): void {
  const isClient = command === 'hook';
  const own = isClient ? ['client'] : Object.keys(EVENT_FLAGS);
  const parsed = parse(args, [...COMMON_FLAGS, ...own]);
  const { workspace, eventloomPath, sessionId, plugin } = parsed.flags;
  const hook = new HookRun({
    cwd: workspace,
    isLaunched: input !== undefined && !plugin,
    isPlugin: !!plugin,
    command: [process.execPath, join(CLI_FOLDER, 'bin', 'zaxy.js')],
    settings: { EVENTLOOM_PATH: eventloomPath, EVENTLOOM_THREAD: sessionId },
    onNotice: (message) => write(2, printable(`warning: ${message}`)),
    openMemory: (options) =>
      Promise.resolve(new (loadBundle('memory') as typeof FullMemory).Memory(options)),
  });
  const say = (thrown: unknown): void => {
    const { message, remediation } = toZaxyError(thrown);
    write(2, printable(`error: ${message}\n${remediation}`));
  };
  const fail = (error: unknown): never => {
    say(error);
    try {
      hook.fail(error);
    } catch (unnoted) {
      say(unnoted);
    }
    process.exit(0);
  };
  process.on('uncaughtException', fail);
  act(hook, isClient, parsed, input).then((reply) => {
    write(1, reply);
    process.exit(0);
  }, fail);
}
