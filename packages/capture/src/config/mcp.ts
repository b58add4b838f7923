import { isObject } from '@zaxy/eventloom';
import type { Host } from '../host.js';
import { SERVER_NAME, type ConfigFile } from './contract.js';
import { stdioEntry, type McpFormat } from './mcp-entry.js';
import { merge, openSettings, prune, remainder } from './settings-text.js';

/** Edits Zaxy's entry in the file in which a client lists its MCP servers. */
export function mcpFile(format: McpFormat, host: Host): ConfigFile {
  const { scope, syntax = 'jsonc', entry = stdioEntry } = format;
  const path = format.path(host);
  const keys = [...format.keys, SERVER_NAME];
  return {
    path,
    scope,
    async add(text, launch) {
      const settings = await openSettings(path, syntax, text);
      const existing = settings.get(keys);
      // An entry that names a shared server is the user's choice.
      if (isObject(existing) && (existing.url ?? existing.httpUrl)) return settings.toString();
      merge(settings, keys, entry(launch));
      return settings.toString();
    },
    async remove(text) {
      const settings = await openSettings(path, syntax, text);
      if (settings.get(keys) === undefined) return text;
      prune(settings, keys);
      return remainder(settings);
    },
    async find(text) {
      const found = (await openSettings(path, syntax, text)).get(keys);
      return isObject(found) ? found : undefined;
    },
  };
}
