import { argumentsFor } from '../../config/contract.js';
import { inProject } from '../../config/mcp-entry.js';
import type { ClientDescriptor } from '../descriptor.js';

export const opencode = {
  id: 'opencode',
  title: 'OpenCode',
  signs: ['opencode.json', 'opencode.jsonc'],
  mcp: {
    ...inProject('opencode.json'),
    preferredExtension: '.jsonc',
    keys: ['mcp'],
    entry: (launch) => ({
      type: 'local',
      command: [launch.command, ...argumentsFor(launch, 'serve')],
      ...(launch.env && { environment: launch.env }),
    }),
    startsInProject: true,
  },
} as const satisfies ClientDescriptor;
