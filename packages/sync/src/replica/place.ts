import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import { sha256 } from '@zaxy/eventloom';
import { findRepository, gitBackupPathOf, realPath } from '@zaxy/workspace';
import type { Repository, Settings } from '@zaxy/workspace';
import { choicesPath, readSlot } from './slot.js';

/** Where a session's sync keeps its working files: out of the reach of `git clean`, and of a clone. */
export function syncFolderOf(settings: Settings, session: string): string {
  const { eventloomPath } = settings;
  const within = (folder: string): string => join(folder, 'sync', `${session}.sync`);
  const outsideGit = within(join(eventloomPath, 'runtime'));
  // A folder that synced before it became a repository stays the replica that it was.
  const slot = readSlot(outsideGit);
  const inGit = slot && existsSync(choicesPath(slot)) ? undefined : gitBackupPathOf(eventloomPath);
  return inGit ? within(inGit) : outsideGit;
}

/** The repository whose remotes and settings a sync uses. */
export function repositoryOf(settings: Settings): Repository | undefined {
  return findRepository(settings.root);
}

/**
 * The name under which clones find each other's replicas. It leaves out what differs between
 * clones: the folder's name, and so that of the workspace's own session.
 */
export function channelOf(settings: Settings, namedSession: string | undefined): string {
  if (settings.isPersonal) return 'personal';
  const top = repositoryOf(settings)?.mainRoot;
  const way = top ? relative(top, realPath(settings.root)).replaceAll('\\', '/') : '';
  if (!way && !namedSession) return 'project';
  return `project-${sha256(JSON.stringify([way, namedSession])).slice(0, 12)}`;
}
