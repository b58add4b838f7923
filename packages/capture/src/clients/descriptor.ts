import type { JsonObject } from '@zaxy/eventloom';
import type { Addition } from '../config/additions.js';
import type { ConfigFile, Launch } from '../config/contract.js';
import type { Handler, HookSettings } from '../config/hook-entry.js';
import type { McpFormat } from '../config/mcp-entry.js';
import type { ShellCommand } from '../config/shell.js';
import type { TranscriptFormat } from '../contract.js';
import type { Host, TranscriptFolder } from '../host.js';
import type { HistoryDatabase } from './database.js';
import type { HookDialect } from './dialect.js';

/** For a client that edits its own MCP settings. Its one entry serves every project. */
export interface McpByCommand {
  commands(launch: Launch, host: Host): { add: ShellCommand; remove: ShellCommand };
  /** The files in which it may have put the entry, and what shows that it has. */
  files(host: Host): string[];
  entryPattern: RegExp;
  /** The table of those files, which are TOML, that lists the servers. */
  table: string;
}

/** For a client that runs a hook only once the user has trusted it. Zaxy never does that for them. */
export interface HookTrust {
  /** The TOML file in which the client keeps what is trusted. */
  file(host: Host): string;
  /** Whether that file lets a handler in the hooks file at `path` run. */
  allows(trusted: JsonObject, path: string, handler: Handler): boolean;
  howToGrant: string;
}

export interface ClientHooks {
  dialect: HookDialect;
  /** The folder of the user's own settings. */
  home(host: Host): string;
  /** A client with no file for a scope gives the next wider one: local, project, user. */
  settings(host: Host, scope: ConfigFile['scope']): HookSettings;
  /** What else the user's settings need for the hooks to run. */
  companions?(host: Host): Addition[];
  trust?: HookTrust;
  /** What the user must still do after `zaxy init`. */
  afterInit?: string;
}

/** For a client that can install Zaxy's plugin. */
export interface ClientPlugin {
  /** The JSON or TOML files that can switch it on or off. The first that does so decides. */
  files(host: Host): string[];
  switchIn(config: JsonObject): unknown;
  /** Completes "To stop it in this project, …". */
  howToSwitchOff: string;
}

export interface ClientTranscripts {
  format: TranscriptFormat;
  folders(host: Host): TranscriptFolder[];
  /** Set if the files in those folders are databases, each with many conversations. */
  database?: HistoryDatabase;
  /** Whether a forked conversation repeats its parent's records under its own name. */
  forksRepeatRecords?: boolean;
}

/** A file in which `zaxy init` notes the client's home, for a watcher started from another shell. */
export interface HomeNote {
  /** Where release 0.1 wrote it, from the project's folder. */
  formerPath: string;
  field: string;
  /** The environment variable that moves the home. */
  variable: string;
}

/**
 * All that Zaxy knows of one agent client. Every hook loads every descriptor, so one describes its
 * files and imports nothing that edits them.
 */
export interface ClientDescriptor {
  /** As `--mcp-client` and `hook --client` take it. */
  id: string;
  title: string;
  /** Files or folders in a project that show that it is used there. With none, it must be named. */
  signs?: readonly string[];
  /** The environment variable in which it tells hooks and servers the project's folder. */
  projectVariable?: string;
  mcp?: McpFormat | McpByCommand;
  /** For a client that asks before each tool: what lets it call those that only read or append. */
  allowance?(host: Host, scope: ConfigFile['scope']): Addition;
  hooks?: ClientHooks;
  plugin?: ClientPlugin;
  transcripts?: ClientTranscripts;
  /**
   * Whether it keeps raw output, pasted text or copies of files in this folder, which an import then
   * passes over. The path is absolute, with forward slashes.
   */
  isSideFolder?(path: string, host: Host): boolean;
  homeNote?: HomeNote;
}
