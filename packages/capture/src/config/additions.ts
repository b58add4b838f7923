import type { JsonObject } from '@zaxy/eventloom';
import type { ConfigFile, Syntax } from './contract.js';

// What `init` adds to a client's settings beside its hooks and its MCP entry.

/** Every file that is all Zaxy's has these words. One that lacks them is never replaced. */
export const OWN_FILE_MARK = 'Written by `zaxy init`, and removed by `zaxy uninstall`.';

export interface OwnFile {
  path: string;
  text: string;
}

/** A value among the user's own. Fields are merged into an object, and items join a list. */
export interface SettingsEntry {
  path: string;
  scope: ConfigFile['scope'];
  syntax?: Syntax;
  keys: readonly string[];
  value: JsonObject | readonly string[];
  /** For a list that shuts out all that is not in it, once it exists. */
  onlyIfPresent?: boolean;
  /** The key with which the client takes a section from another file. Such a section is left alone. */
  includeKey?: string;
}

export type Addition = OwnFile | SettingsEntry;

/** The tools that only read or append. The others, which erase and retire, always need the user. */
export const HARMLESS_TOOLS: readonly string[] = [
  ...['checkout', 'bootstrap', 'query', 'verbatim', 'replay', 'capabilities'],
  ...['search', 'get', 'list', 'append', 'add', 'feedback', 'reflect'],
].map((name) => `memory_${name}`);
