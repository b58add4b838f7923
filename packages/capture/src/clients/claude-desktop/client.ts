import { folderOf, joinOn, type Host } from '../../host.js';
import type { ClientDescriptor } from '../descriptor.js';

function applicationData(host: Host): string {
  if (host.platform === 'darwin') return joinOn(host, host.home, 'Library', 'Application Support');
  if (host.platform === 'win32') return folderOf(host, 'APPDATA', 'AppData', 'Roaming');
  return folderOf(host, 'XDG_CONFIG_HOME', '.config');
}

export const claudeDesktop = {
  id: 'claude-desktop',
  title: 'Claude Desktop',
  mcp: {
    scope: 'user',
    path: (host) => joinOn(host, applicationData(host), 'Claude', 'claude_desktop_config.json'),
    keys: ['mcpServers'],
  },
} as const satisfies ClientDescriptor;
