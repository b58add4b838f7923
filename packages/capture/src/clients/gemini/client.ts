import { inProject } from '../../config/mcp-entry.js';
import type { ClientDescriptor } from '../descriptor.js';
import { geminiAllowance, geminiHookSettings } from './config.js';
import { geminiFolders, geminiHome, isGeminiSideFolder } from './folders.js';
import { geminiHooks } from './hook.js';
import { geminiFormat } from './transcript.js';

export const gemini = {
  id: 'gemini',
  title: 'Gemini CLI',
  signs: ['.gemini'],
  mcp: { ...inProject('.gemini', 'settings.json'), keys: ['mcpServers'], startsInProject: true },
  allowance: geminiAllowance,
  hooks: { dialect: geminiHooks, home: geminiHome, settings: geminiHookSettings },
  transcripts: { format: geminiFormat, folders: geminiFolders },
  isSideFolder: isGeminiSideFolder,
} as const satisfies ClientDescriptor;
