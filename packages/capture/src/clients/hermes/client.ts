import { folderOf, joinOn } from '../../host.js';
import type { ClientDescriptor } from '../descriptor.js';

export const hermes = {
  id: 'hermes',
  title: 'Hermes',
  mcp: {
    scope: 'user',
    path: (host) => joinOn(host, folderOf(host, 'HERMES_HOME', '.hermes'), 'config.yaml'),
    keys: ['mcp_servers'],
    syntax: 'yaml',
  },
} as const satisfies ClientDescriptor;
