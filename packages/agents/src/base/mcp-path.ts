import { existsSync } from 'node:fs';
import type { Host } from '@zaxy/capture';
import type { McpFormat } from '@zaxy/capture/internal';

/** The file from which a client reads its MCP servers. It need not exist. */
export function mcpPathOf(format: McpFormat, host: Host): string {
  const path = format.path(host);
  const preferred = format.preferredExtension && path.replace(/\.\w+$/, format.preferredExtension);
  return preferred && existsSync(preferred) ? preferred : path;
}
