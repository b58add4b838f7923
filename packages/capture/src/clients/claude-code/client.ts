import { inProject } from '../../config/mcp-entry.js';
import type { ClientDescriptor } from '../descriptor.js';
import { claudeAllowance, claudeHookSettings } from './config.js';
import { claudeFolders, claudeHome, isClaudeSideFolder } from './folders.js';
import { claudeHooks } from './hook.js';
import { claudePlugin } from './plugin.js';
import { claudeCodeFormat } from './transcript.js';

export const claudeCode = {
  id: 'claude',
  title: 'Claude Code',
  signs: ['.claude', 'CLAUDE.md'],
  projectVariable: 'CLAUDE_PROJECT_DIR',
  mcp: { ...inProject('.mcp.json'), keys: ['mcpServers'], startsInProject: true },
  allowance: claudeAllowance,
  hooks: { dialect: claudeHooks, home: claudeHome, settings: claudeHookSettings },
  plugin: claudePlugin,
  transcripts: { format: claudeCodeFormat, folders: claudeFolders, forksRepeatRecords: true },
  isSideFolder: isClaudeSideFolder,
} as const satisfies ClientDescriptor;
