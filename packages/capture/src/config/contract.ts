import { ZaxyError, type JsonObject } from '@zaxy/eventloom';

/** How a client starts Zaxy. `serve` or `hook --client ...` goes between `args` and `flags`. */
export interface Launch {
  command: string;
  args?: readonly string[];
  flags?: readonly string[];
  /** For the MCP server only. */
  env?: Readonly<Record<string, string>>;
  /** @internal For hooks in a POSIX shell: the words to put in front when `command` is gone. */
  fallback?: readonly string[];
}

/** A client's settings file. Text goes in and out; undefined stands for no file. */
export interface ConfigFile {
  path: string;
  /** A user's file serves every project, so its entry needs flags that name the workspace. */
  scope: 'project' | 'local' | 'user';
  /** Returns the text unchanged when it already has Zaxy's entries. */
  add(text: string | undefined, launch: Launch): Promise<string>;
  /** Undefined when the file held nothing else and can be deleted. */
  remove(text: string): Promise<string | undefined>;
  /** Zaxy's entry as the file has it. For hooks, an entry for each event. */
  find(text: string): Promise<JsonObject | undefined>;
}

export type Syntax = 'jsonc' | 'json5' | 'yaml';

export const SERVER_NAME = 'zaxy';
/** The plugin, and the marketplace that it comes from. */
export const PLUGIN_ID = 'zaxy@zaxy';

export function argumentsFor(launch: Launch, ...subcommand: string[]): string[] {
  return [...(launch.args ?? []), ...subcommand, ...(launch.flags ?? [])];
}

export function unparsable(path: string, reason: string, cause?: unknown): ZaxyError {
  return new ZaxyError('invalid_settings', `${path} was left as it is: ${reason}`, {
    remediation: 'Fix the file, or move it away, and try again.',
    cause,
  });
}
