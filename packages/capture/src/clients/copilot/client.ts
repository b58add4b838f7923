import { inProject } from '../../config/mcp-entry.js';
import type { ClientDescriptor } from '../descriptor.js';
import { copilotHookSettings } from './config.js';
import { copilotFolders, copilotHome } from './folders.js';
import { copilotHooks } from './hook.js';
import { copilotFormat } from './transcript.js';

export const copilot = {
  id: 'copilot',
  title: 'Copilot CLI',
  signs: ['.github/copilot'],
  // The same file and entry as Claude Code's.
  mcp: { ...inProject('.mcp.json'), keys: ['mcpServers'], startsInProject: true },
  hooks: { dialect: copilotHooks, home: copilotHome, settings: copilotHookSettings },
  transcripts: { format: copilotFormat, folders: copilotFolders },
} as const satisfies ClientDescriptor;
