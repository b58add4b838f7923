import type { ClientDescriptor } from '../descriptor.js';
import { codexHookSettings, codexMcpCommands } from './config.js';
import { codexConfigs, codexFolders, codexHome } from './folders.js';
import { codexHooks } from './hook.js';
import { codexPlugin } from './plugin.js';
import { codexFormat } from './rollout.js';
import { codexTrust } from './trust.js';

export const codex = {
  id: 'codex',
  title: 'Codex',
  signs: ['.codex'],
  mcp: {
    commands: codexMcpCommands,
    files: codexConfigs,
    entryPattern: /^\s*\[mcp_servers\."?zaxy\b/m,
    table: 'mcp_servers',
  },
  hooks: {
    dialect: codexHooks,
    home: codexHome,
    settings: codexHookSettings,
    trust: codexTrust,
  },
  plugin: codexPlugin,
  transcripts: { format: codexFormat, folders: codexFolders },
  homeNote: { formerPath: '.codex/zaxy-capture.json', field: 'codex_home', variable: 'CODEX_HOME' },
} as const satisfies ClientDescriptor;
