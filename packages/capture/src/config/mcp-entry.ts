import type { JsonObject } from '@zaxy/eventloom';
import { joinOn, type Host } from '../host.js';
import { argumentsFor, type Launch, type Syntax } from './contract.js';

/** Where and how a client lists its MCP servers. */
export interface McpFormat {
  scope: 'project' | 'user';
  path(host: Host): string;
  /** Where in the file the servers are listed. */
  keys: readonly string[];
  /** Default: `jsonc`. */
  syntax?: Syntax;
  /** Default: `stdioEntry`. */
  entry?: (launch: Launch) => JsonObject;
  /** The extension of a file that the client reads instead, if there is one beside `path`. */
  preferredExtension?: string;
  /** Whether it starts the server in the project's folder. If not, the entry names the workspace. */
  startsInProject?: boolean;
}

export function stdioEntry(launch: Launch): JsonObject {
  const { command, env } = launch;
  return { command, args: argumentsFor(launch, 'serve'), ...(env && { env }) };
}

export function inProject(...parts: string[]): Pick<McpFormat, 'scope' | 'path'> {
  return { scope: 'project', path: (host) => joinOn(host, host.projectRoot, ...parts) };
}
