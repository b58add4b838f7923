import { inProject } from '../../config/mcp-entry.js';
import type { ClientDescriptor } from '../descriptor.js';

export const gemini = {
  id: 'gemini',
  title: 'Gemini CLI',
  signs: ['.gemini'],
  mcp: { ...inProject('.gemini', 'settings.json'), keys: ['mcpServers'], startsInProject: true },
  isSideFolder: (path) =>
    /\/(?:\.gemini\/tmp\/[^/]+\/tool-outputs|tool-outputs\/session-[\da-f-]{36})$/.test(path),
} as const satisfies ClientDescriptor;
