import { inProject } from '../../config/mcp-entry.js';
import type { ClientDescriptor } from '../descriptor.js';

export const gemini = {
  id: 'gemini',
  title: 'Gemini CLI',
  signs: ['.gemini'],
  mcp: { ...inProject('.gemini', 'settings.json'), keys: ['mcpServers'], startsInProject: true },
} as const satisfies ClientDescriptor;
