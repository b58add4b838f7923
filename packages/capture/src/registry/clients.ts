import { claudeCode } from '../clients/claude-code/client.js';
import { claudeDesktop } from '../clients/claude-desktop/client.js';
import { codex } from '../clients/codex/client.js';
import { copilot } from '../clients/copilot/client.js';
import { cursor } from '../clients/cursor/client.js';
import type { ClientDescriptor, ClientHooks } from '../clients/descriptor.js';
import { gemini } from '../clients/gemini/client.js';
import { hermes } from '../clients/hermes/client.js';
import { openclaw } from '../clients/openclaw/client.js';
import { opencode } from '../clients/opencode/client.js';
import { pi } from '../clients/pi/client.js';
import { vscode } from '../clients/vscode/client.js';
import type { McpFormat } from '../config/mcp-entry.js';

/** A new client is a folder in `clients/`, and one name here. */
const ALL = [
  claudeCode,
  codex,
  cursor,
  vscode,
  gemini,
  opencode,
  copilot,
  pi,
  claudeDesktop,
  openclaw,
  hermes,
];

type Known = (typeof ALL)[number];
export type ClientId = Known['id'];
export type HookClient = Extract<Known, { hooks: object }>['id'];
/** Those whose MCP entry Zaxy writes to a file. */
export type McpClient = Extract<Known, { mcp: { keys: object } }>['id'];

export type AgentClient = ClientDescriptor & { id: ClientId };

export const CLIENTS: readonly AgentClient[] = ALL;

const idsWhere = (test: (client: AgentClient) => unknown): ClientId[] =>
  CLIENTS.filter(test).map(({ id }) => id);

export const HOOK_CLIENTS = idsWhere(({ hooks }) => hooks) as readonly HookClient[];
export const MCP_CLIENTS = idsWhere(({ mcp }) => mcp && 'keys' in mcp) as readonly McpClient[];

export const clientOf = (id: ClientId): AgentClient =>
  CLIENTS.find((client) => client.id === id) as AgentClient;
export const hooksOf = (id: HookClient): ClientHooks => clientOf(id).hooks as ClientHooks;
export const mcpFormatOf = (id: McpClient): McpFormat => clientOf(id).mcp as McpFormat;
