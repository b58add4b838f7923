// A client's plugin starts in every folder, with no `init` before it. This says where it acts.
import { existsSync } from 'node:fs';
import { isAbsolute, join, resolve } from 'node:path';
import { isObject, type JsonObject } from '@zaxy/eventloom';
import { ancestors, holdsEverything, readState, SETTINGS, Settings } from '@zaxy/workspace';
import { statedProject } from '../base/project-variables.js';
import { hasZaxyCommand } from './own-hooks.js';

/** Outside git, nothing tells the user's settings file from one that came in a download. */
function doubtfulFile({ repository, files }: Settings): string | undefined {
  const isZaxys = (name: string): boolean =>
    name !== 'LOG_LEVEL' && name.replace(/_FILE$/, '') in SETTINGS;
  if (repository) return undefined;
  return Object.entries(files).find(([, values]) => Object.keys(values).some(isZaxys))?.[0];
}

/** What to tell the user, if the plugin must keep no memory here. */
export function pluginRefusal(settings: Settings): string | undefined {
  const { root } = settings;
  if (holdsEverything(root) && !existsSync(settings.eventloomPath))
    return `Zaxy keeps no memory in ${root}. Start your agent in a project's folder.`;
  const file = doubtfulFile(settings);
  return (
    file &&
    `Zaxy records nothing here, since ${file} has settings for it and may have come with a download. If the file is yours, run: npx @zaxy/cli init`
  );
}

/** A teammate's entry may name files that this machine lacks. */
function canStart({ command, args }: JsonObject, folder: string): boolean {
  if (typeof command !== 'string') return true;
  const words = [command, ...(Array.isArray(args) ? args : [])];
  const files = words.filter(
    (word): word is string =>
      typeof word === 'string' && !word.includes('${') && (isAbsolute(word) || /\.js$/.test(word)),
  );
  const isOnPath = command !== 'zaxy' || hasZaxyCommand();
  return isOnPath && files.every((file) => existsSync(resolve(folder, file)));
}

/** Claude Code reads a `.mcp.json` in its folder or above, unless the user has turned that down. */
function hasClaudeEntry({ cwd, root }: Settings): boolean {
  const isDeclined = [cwd, root].some((folder) =>
    readState<{ disabledMcpjsonServers: string[] }>(
      join(folder, '.claude', 'settings.local.json'),
    )?.disabledMcpjsonServers?.includes('zaxy'),
  );
  const entry = [...ancestors(cwd)]
    .map((folder) => readState<JsonObject>(join(folder, '.mcp.json'))?.mcpServers)
    .map((servers) => (isObject(servers) ? servers.zaxy : undefined))
    .find(isObject);
  return !isDeclined && !!entry && canStart(entry, cwd);
}

/**
 * Whether the plugin's MCP server is to offer the tools. Codex needs no help to avoid offering them
 * twice: there, the user's entry replaces the plugin's, which has the same name.
 */
export function pluginServes(client: string): boolean {
  const settings = new Settings({ cwd: statedProject() });
  return !pluginRefusal(settings) && !(client === 'claude' && hasClaudeEntry(settings));
}
