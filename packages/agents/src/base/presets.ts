import { HOOK_CLIENTS, type HookClient } from '@zaxy/capture';

/** The values of `zaxy init --preset`. Each gives a client both its hooks and its MCP server. */
export const PRESETS: ReadonlyMap<string, HookClient> = new Map(
  HOOK_CLIENTS.map((client) => [`local-${client}`, client]),
);
