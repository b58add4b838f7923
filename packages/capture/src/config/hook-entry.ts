import type { JsonObject } from '@zaxy/eventloom';
import type { Host } from '../host.js';
import { argumentsFor, type ConfigFile, type Launch } from './contract.js';
import { posixHookCommand, windowsCommand } from './shell.js';

/** Shown while a hook runs. It also marks the entry as Zaxy's, whatever its command is. */
export const HOOK_LABEL = 'Zaxy memory';

interface HookPlace {
  path: string;
  scope: ConfigFile['scope'];
  /** The events to listen to, each with its timeout in seconds. */
  timeouts: Readonly<Record<string, number>>;
}

/** Hooks that a client lists among the user's own. */
export interface ListedHooks extends HookPlace {
  /** The fields of a handler that say what to run. */
  invocation(launch: Launch): JsonObject;
  /** By event: the tools to listen to. Default: all. */
  matchers?: Readonly<Record<string, string>>;
  /** A handler's other fields. Default: `timeout` and `statusMessage`. */
  labels?(timeoutSeconds: number): JsonObject;
  /** Whether the client knows hooks by their place in the list, so that none may be moved. */
  keepsPlaces?: boolean;
}

/** Hooks in a file of their own, such as a plugin. */
export interface HookModule extends HookPlace {
  text(launch: Launch): string;
  /** The `command` and `args` that such a text runs. */
  commandIn(text: string): JsonObject | undefined;
}

/** Where and how a client has its hooks. */
export type HookSettings = ListedHooks | HookModule;

/** One of Zaxy's handlers, and its place in the list. */
export interface Handler {
  event: string;
  group: number;
  index: number;
  matcher: string | undefined;
  fields: JsonObject;
}

export const COMMON_TIMEOUTS = {
  SessionStart: 20,
  UserPromptSubmit: 10,
  PostToolUse: 10,
  SubagentStart: 10,
  SubagentStop: 10,
  PreCompact: 10,
  Stop: 10,
  // The most that every client allows.
  SessionEnd: 3,
};

export function hookWords(launch: Launch, client: string): string[] {
  return [launch.command, ...argumentsFor(launch, 'hook', '--client', client)];
}

/** The line for a client that runs its hooks in the system's shell. */
export function hookLine(host: Host, launch: Launch, client: string): string {
  const words = hookWords(launch, client);
  if (host.platform !== 'win32') return posixHookCommand(words, launch.fallback);
  // PowerShell reads a line that starts with a quoted path as an expression.
  return windowsCommand(['cmd', '/d', '/c', 'call', ...words]);
}
