import { closeSync, existsSync, linkSync, openSync, readdirSync } from 'node:fs';
import { renameSync, rmSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import {
  ensureLogFolder,
  FileLog,
  FileLogRepository,
  isSessionId,
  makePrivateFolder,
} from '@zaxy/eventloom';
import { messageOf, readBytes, systemCodeOf, ZaxyError } from '@zaxy/eventloom';
import type { ErasureRequest, EventDraft, EventLocator, LogEvent } from '@zaxy/eventloom';
import type { ReadOptions } from '@zaxy/eventloom';
import { gitBackupPathOf } from '../git/backup-path.js';
import { keepOutOfCommits } from '../git/keep-out-of-commits.js';
import { LogOrigins } from '../origins/log-origins.js';
import { MEMORY_FOLDER } from '../settings/find-workspace.js';
import type { Settings } from '../settings/settings.js';

// `git clean -fdx` deletes the memory folder, so each log is hard-linked into `.git/zaxy/`.
// Both paths are one file: it takes no space, and an erasure reaches both.

export type Notify = (message: string, session: string) => void;

export const REPLACED_SUFFIX = '.replaced';
/** Holds the newest seal, which stands for the whole chain. */
const COMPARED_BYTES = 256;

export function isSameFile(first: string, second: string): boolean {
  const [a, b] = [first, second].map((path) =>
    statSync(path, { bigint: true, throwIfNoEntry: false }),
  );
  return a !== undefined && a.ino === b?.ino && a.dev === b.dev;
}

/** The logs that a session had before its file was replaced. */
export function replacedLogs(backupFolder: string, session: string): string[] {
  return (existsSync(backupFolder) ? readdirSync(backupFolder) : [])
    .filter((name) => name.startsWith(`${session}.jsonl.`) && name.endsWith(REPLACED_SUFFIX))
    .map((name) => join(backupFolder, name));
}

function continues(log: string, older: string): boolean {
  const { size } = statSync(older);
  const count = Math.min(size, COMPARED_BYTES);
  const endIn = (path: string): Buffer => {
    const fd = openSync(path, 'r');
    try {
      return readBytes(fd, size - count, count);
    } finally {
      closeSync(fd);
    }
  };
  return statSync(log).size >= size && endIn(log).equals(endIn(older));
}

class GitBackedLog extends FileLog {
  private readonly backup: string;
  private foundOrigins: LogOrigins | undefined;

  constructor(
    private readonly settings: Settings,
    session: string,
    backupFolder: string,
    private readonly notify: Notify,
  ) {
    super(settings.eventloomPath, session, { onNotice: notify });
    this.backup = join(backupFolder, basename(this.location));
  }

  override append(drafts: readonly EventDraft[]): Promise<LogEvent[]> {
    return this.writing(() => super.append(drafts));
  }

  override appendSealed(lines: readonly string[]): Promise<void> {
    return this.writing(() => super.appendSealed(lines));
  }

  override erase(request: ErasureRequest): Promise<LogEvent> {
    return this.writing(() => super.erase(request));
  }

  override async head(): Promise<LogEvent | undefined> {
    this.restore();
    return await super.head();
  }

  override read(options?: ReadOptions): AsyncGenerator<LogEvent> {
    this.restore();
    return super.read(options);
  }

  override async get(locators: readonly EventLocator[]): Promise<(LogEvent | undefined)[]> {
    this.restore();
    return await super.get(locators);
  }

  /** Makes whichever of the two links is missing. */
  mend(): void {
    this.restore();
    const { location, backup } = this;
    if (isSameFile(location, backup) || !existsSync(location)) return;
    // The repository may have been deleted under a running process, which must not make a new one.
    if (gitBackupPathOf(dirname(location)) !== dirname(backup)) return;
    try {
      // The old link is the only record of which events were written here.
      if (this.origins?.notice() === false) return;
      makePrivateFolder(dirname(backup));
      if (existsSync(backup)) this.retireOldBackup();
      linkSync(location, backup);
      // Once for each log in a clone, since it has to ask git.
      const exposure = keepOutOfCommits(location);
      if (exposure) this.notify(exposure, this.session);
    } catch (error) {
      // Another process was first, or there can be no link here. `zaxy doctor` reports the latter.
      if (!systemCodeOf(error)) throw error;
    }
  }

  private get origins(): LogOrigins | undefined {
    return (this.foundOrigins ??= LogOrigins.of(this.settings, this.session));
  }

  private async writing<T>(write: () => Promise<T>): Promise<T> {
    this.mend();
    const isNew = !existsSync(this.location);
    this.origins?.notice();
    const result = await write();
    if (isNew) this.origins?.noticeCreated();
    this.mend();
    return result;
  }

  private restore(): void {
    const { location, backup } = this;
    if (existsSync(location) || !existsSync(backup)) return;
    try {
      ensureLogFolder(dirname(location));
      linkSync(backup, location);
    } catch (error) {
      if (systemCodeOf(error) === 'EEXIST') return;
      throw new ZaxyError('log_unavailable', `Cannot restore ${location}: ${messageOf(error)}`, {
        remediation: `Copy ${backup} there yourself.`,
        cause: error,
      });
    }
    this.notify(
      `${location} had been deleted, perhaps by \`git clean\`, and was restored from ${backup}. ` +
        'Run `zaxy init` if your settings were deleted too. To delete the memory, run `zaxy uninstall --purge`.',
      this.session,
    );
  }

  /** The log is another file now, as after a copy. Events that only the old one has are kept. */
  private retireOldBackup(): void {
    const { location, backup } = this;
    if (continues(location, backup)) {
      rmSync(backup);
      return;
    }
    const kept = `${backup}.${Date.now()}${REPLACED_SUFFIX}`;
    renameSync(backup, kept);
    this.notify(`${location} was replaced. The previous log is kept in ${kept}.`, this.session);
  }
}

/** The logs of a folder in a git working tree. */
export class GitBackedLogs extends FileLogRepository {
  constructor(
    private readonly settings: Settings,
    private readonly backupFolder: string,
    private readonly notify: Notify,
  ) {
    super(settings.eventloomPath);
  }

  override open(session: string): GitBackedLog {
    return new GitBackedLog(this.settings, session, this.backupFolder, this.notify);
  }

  override sessions(): Promise<string[]> {
    this.mendAll();
    return super.sessions();
  }

  mendAll(): this {
    // Another folder may hold backups or others' data, which are linked only when written to.
    const isOurs = basename(this.location) === MEMORY_FOLDER;
    const names = [this.backupFolder, ...(isOurs ? [this.location] : [])]
      .flatMap((folder) => (existsSync(folder) ? readdirSync(folder) : []))
      .filter((name) => name.endsWith('.jsonl'))
      .map((name) => basename(name, '.jsonl'));
    for (const session of new Set(names)) if (isSessionId(session)) this.open(session).mend();
    return this;
  }
}
