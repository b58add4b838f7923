import { joinOn } from '../../host.js';
import type { ClientDescriptor } from '../descriptor.js';

export const openclaw = {
  id: 'openclaw',
  title: 'OpenClaw',
  mcp: {
    scope: 'user',
    path: (host) => joinOn(host, host.home, '.openclaw', 'openclaw.json'),
    keys: ['mcp', 'servers'],
    syntax: 'json5',
  },
} as const satisfies ClientDescriptor;
