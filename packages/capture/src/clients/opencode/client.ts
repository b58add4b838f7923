import { argumentsFor } from '../../config/contract.js';
import { inProject } from '../../config/mcp-entry.js';
import { joinOn } from '../../host.js';
import { pluginHooks } from '../common/plugin.js';
import type { ClientDescriptor } from '../descriptor.js';
import { opencodeDatabase } from './database.js';
import { opencodeFolders, opencodeHome } from './folders.js';
import { opencodeHooks } from './hook.js';
import { OPENCODE_PLUGIN } from './plugin.js';
import { opencodeFormat } from './transcript.js';

export const opencode = {
  id: 'opencode',
  title: 'OpenCode',
  signs: ['opencode.json', 'opencode.jsonc', '.opencode'],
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
  hooks: {
    dialect: opencodeHooks,
    home: opencodeHome,
    settings: (host) =>
      pluginHooks(
        'opencode',
        joinOn(host, opencodeHome(host), 'plugins', 'zaxy.js'),
        OPENCODE_PLUGIN,
      ),
  },
  transcripts: { format: opencodeFormat, folders: opencodeFolders, database: opencodeDatabase },
} as const satisfies ClientDescriptor;
