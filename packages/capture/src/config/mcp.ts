import { isObject, type JsonObject } from '@zaxy/eventloom';
import { folderOf, joinOn, type Host } from '../host.js';
import { argumentsFor, SERVER_NAME, type ConfigFile, type Launch } from './contract.js';
import { merge, openSettings, prune, remainder, type Syntax } from './settings-text.js';

interface McpFormat {
  scope: 'project' | 'user';
  path(host: Host): string;
  /** Where the servers are listed. */
  keys: readonly string[];
  syntax?: Syntax;
  entry?: (launch: Launch) => JsonObject;
}

function stdioEntry(launch: Launch): JsonObject {
  const { command, env } = launch;
  return { command, args: argumentsFor(launch, 'serve'), ...(env && { env }) };
}

function inProject(...parts: string[]): Pick<McpFormat, 'scope' | 'path'> {
  return { scope: 'project', path: (host) => joinOn(host, host.projectRoot, ...parts) };
}

function applicationData(host: Host): string {
  if (host.platform === 'darwin') return joinOn(host, host.home, 'Library', 'Application Support');
  if (host.platform === 'win32') return folderOf(host, 'APPDATA', 'AppData', 'Roaming');
  return folderOf(host, 'XDG_CONFIG_HOME', '.config');
}

const FORMATS = {
  claude: { ...inProject('.mcp.json'), keys: ['mcpServers'] },
  cursor: { ...inProject('.cursor', 'mcp.json'), keys: ['mcpServers'] },
  vscode: {
    ...inProject('.vscode', 'mcp.json'),
    keys: ['servers'],
    entry: (launch) => ({ type: 'stdio', ...stdioEntry(launch) }),
  },
  gemini: { ...inProject('.gemini', 'settings.json'), keys: ['mcpServers'] },
  opencode: {
    ...inProject('opencode.json'),
    keys: ['mcp'],
    entry: (launch) => ({
      type: 'local',
      command: [launch.command, ...argumentsFor(launch, 'serve')],
      ...(launch.env && { environment: launch.env }),
    }),
  },
  'claude-desktop': {
    scope: 'user',
    path: (host) => joinOn(host, applicationData(host), 'Claude', 'claude_desktop_config.json'),
    keys: ['mcpServers'],
  },
  openclaw: {
    scope: 'user',
    path: (host) => joinOn(host, host.home, '.openclaw', 'openclaw.json'),
    keys: ['mcp', 'servers'],
    syntax: 'json5',
  },
  hermes: {
    scope: 'user',
    path: (host) => joinOn(host, folderOf(host, 'HERMES_HOME', '.hermes'), 'config.yaml'),
    keys: ['mcp_servers'],
    syntax: 'yaml',
  },
} satisfies Record<string, McpFormat>;

export type McpClient = keyof typeof FORMATS;

/** Codex is not among them: it edits its own settings, through `codexMcpCommands`. */
export const MCP_CLIENTS = Object.keys(FORMATS) as readonly McpClient[];

/** The file in which a client lists its MCP servers. */
export function mcpConfig(client: McpClient, host: Host): ConfigFile {
  const format: McpFormat = FORMATS[client];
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
