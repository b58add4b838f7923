import { inProject } from '../../config/mcp-entry.js';
import type { ClientDescriptor } from '../descriptor.js';
import { cursorFolders } from './folders.js';
import { cursorFormat } from './transcript.js';

export const cursor = {
  id: 'cursor',
  title: 'Cursor',
  signs: ['.cursor'],
  mcp: { ...inProject('.cursor', 'mcp.json'), keys: ['mcpServers'] },
  transcripts: { format: cursorFormat, folders: cursorFolders },
  isSideFolder: (path) => /\/\.cursor\/projects\/[^/]+\/(?:agent-tools|terminals)$/.test(path),
} as const satisfies ClientDescriptor;
