import { pathWithin } from '../../events/project.js';
import { joinOn, type Host } from '../../host.js';
import { claudeHome, slugOf } from './folders.js';

const NOTE = /^projects\/[^/]+\/memory\//;

/** Where Claude Code keeps the notes that it writes for itself. All of a repository's worktrees share it. */
export function claudeMemoryFolder(host: Host, root: string): string {
  return joinOn(host, claudeHome(host), 'projects', slugOf(root), 'memory');
}

/** Whether a file is such a note, of any project. */
export function isClaudeNote(path: string, host: Host): boolean {
  return NOTE.test(pathWithin(claudeHome(host), path) ?? '');
}
