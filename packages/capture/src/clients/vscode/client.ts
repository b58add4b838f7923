import { inProject, stdioEntry } from '../../config/mcp-entry.js';
import type { ClientDescriptor } from '../descriptor.js';

export const vscode = {
  id: 'vscode',
  title: 'VS Code',
  signs: ['.vscode/mcp.json'],
  mcp: {
    ...inProject('.vscode', 'mcp.json'),
    keys: ['servers'],
    entry: (launch) => ({ type: 'stdio', ...stdioEntry(launch) }),
    startsInProject: true,
  },
} as const satisfies ClientDescriptor;
