import type { ConfigFile, Launch } from '../config/contract.js';
import type { HookSettings } from '../config/hook-entry.js';
import type { McpFormat } from '../config/mcp-entry.js';
import type { ShellCommand } from '../config/shell.js';
import type { TranscriptFormat } from '../contract.js';
import type { Host, TranscriptFolder } from '../host.js';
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

export interface ClientHooks {
  dialect: HookDialect;
  /** A client with no untracked settings file gives the project's for `local`. */
  settings(host: Host, scope: ConfigFile['scope']): HookSettings;
  /** What the user must still do after `zaxy init`. */
  afterInit?: string;
}

export interface ClientTranscripts {
  format: TranscriptFormat;
  folders(host: Host): TranscriptFolder[];
  /** Whether a forked conversation repeats its parent's records under its own name. */
  forksRepeatRecords?: boolean;
}

/** A file in which `zaxy init` notes the client's home, for a watcher started from another shell. */
export interface HomeNote {
  /** From the project's folder. */
  path: string;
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
  mcp: McpFormat | McpByCommand;
  hooks?: ClientHooks;
  transcripts?: ClientTranscripts;
  /**
   * Whether it keeps raw output, pasted text or copies of files in this folder, which an import then
   * passes over. The path is absolute, with forward slashes.
   */
  isSideFolder?(path: string, host: Host): boolean;
  homeNote?: HomeNote;
}
