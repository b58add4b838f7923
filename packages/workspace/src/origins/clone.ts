import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { formatTime, listSessions } from '@zaxy/eventloom';
import { gitBackupPathOf } from '../git/backup-path.js';
import { readProjectId } from '../git/project-id.js';
import { findRepository, hasLinkedTree, type Repository } from '../git/repository.js';
import { settingsNotePath } from '../settings/deleted-settings.js';
import { LOCAL_SETTINGS } from '../settings/find-workspace.js';
import type { Settings } from '../settings/settings.js';
import { readState, writeState } from '../util/state-file.js';
import { zaxyHome } from '../util/zaxy-home.js';

interface Identity {
  /** Random, so that no other repository gains the adoption, even at the same path. */
  id: string;
  wasConnectedEarlier: boolean;
}

/** A bare repository has no files, but may itself be among the files of a clone. */
function workingTreeAround(folder: string): Repository | undefined {
  const repository = findRepository(folder);
  if (!repository || repository.root !== repository.gitDir) return repository;
  const above = dirname(repository.root);
  return above === repository.root || hasLinkedTree(repository)
    ? undefined
    : workingTreeAround(above);
}

/** A memory folder in a git working tree. What is known of it is kept where no commit can reach. */
export class Clone {
  private constructor(
    private readonly settings: Settings,
    readonly gitDir: string,
    readonly stateFolder: string,
  ) {}

  /** Undefined outside git, where nothing arrives unasked. */
  static of(settings: Settings): Clone | undefined {
    const { eventloomPath } = settings;
    const tree = workingTreeAround(eventloomPath);
    if (!tree) return undefined;
    const stateFolder =
      gitBackupPathOf(eventloomPath) ??
      join(tree.gitDir, 'zaxy', relative(tree.root, eventloomPath));
    return new Clone(settings, tree.gitDir, stateFolder);
  }

  /** Call it before a log is linked or `init` writes, either of which would pass for release 0.1's work. */
  register(): Identity {
    const identity = this.identity();
    if (!existsSync(this.identityPath)) writeState(this.identityPath, identity);
    return identity;
  }

  isAdopted(): boolean {
    const { id, wasConnectedEarlier } = this.identity();
    return wasConnectedEarlier || existsSync(this.adoptionPath(id));
  }

  /** Returns the file that says so. */
  adopt(): string {
    const path = this.adoptionPath(this.register().id);
    const { root, eventloomPath } = this.settings;
    if (!existsSync(path))
      writeState(path, { workspace: root, memory: eventloomPath, at: formatTime(Date.now()) });
    return path;
  }

  private get identityPath(): string {
    return join(this.stateFolder, 'clone.json');
  }

  private adoptionPath(id: string): string {
    return join(zaxyHome(), 'adopted', `${id}.json`);
  }

  private identity(): Identity {
    const { id, wasConnectedEarlier = false } = readState<Identity>(this.identityPath) ?? {};
    if (id) return { id, wasConnectedEarlier };
    const isFirstMeeting = !existsSync(this.identityPath);
    return { id: randomUUID(), wasConnectedEarlier: isFirstMeeting && this.hasTracesOfInit() };
  }

  /** Release 0.1's `init` linked the log into git's folder, and left its settings or an id there. */
  private hasTracesOfInit(): boolean {
    if (listSessions(this.stateFolder).length === 0) return false;
    const notePath = settingsNotePath(this.settings);
    const note = notePath && readState<{ files: Record<string, object> }>(notePath);
    const noted = (note && note.files?.[LOCAL_SETTINGS]) || {};
    return (
      ['ZAXY_DOMAIN', 'EVENTLOOM_PATH', 'EVENTLOOM_THREAD'].every((name) => name in noted) ||
      readProjectId(this.settings.root) !== undefined
    );
  }
}
