import type { ClientDescriptor } from '../descriptor.js';
import { openclawCompanions, openclawConfig } from './config.js';
import { openclawHome, openclawHookSettings } from './config.js';
import { openclawDatabase, openclawFolders } from './database.js';
import { openclawHooks } from './hook.js';
import { openclawFormat } from './transcript.js';

export const openclaw = {
  id: 'openclaw',
  title: 'OpenClaw',
  mcp: { scope: 'user', path: openclawConfig, keys: ['mcp', 'servers'], syntax: 'json5' },
  hooks: {
    dialect: openclawHooks,
    home: openclawHome,
    settings: openclawHookSettings,
    companions: openclawCompanions,
    afterInit:
      'Restart OpenClaw. It records and recalls for the agents whose workspace is this folder.',
  },
  transcripts: { format: openclawFormat, folders: openclawFolders, database: openclawDatabase },
} as const satisfies ClientDescriptor;
