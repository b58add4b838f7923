import { chmodSync, closeSync, existsSync, openSync, readFileSync } from 'node:fs';
import { rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import {
  ensureLogFolder,
  handToOwner,
  makePrivateFolder,
  readBytes,
  writePrivateFile,
  ZaxyError,
} from '@zaxy/eventloom';
import type { StoreContext } from '@zaxy/projection';
import { SCHEMA_VERSION } from '../schema.js';

const CONTENT_SUFFIXES = ['', '.wal', '.shadow', '.tmp', '.csv'];
const STATE_WIDTH = 200;

/** The Python tool keeps a LadybugDB file at the same path, and once kept a folder. */
function belongsToPython(path: string): boolean {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) return stats !== undefined;
  // Windows bars reading the first byte while Kuzu, in any process, has it locked.
  const from = process.platform === 'win32' ? 1 : 0;
  const fd = openSync(path, 'r');
  try {
    return readBytes(fd, from, 4 - from).toString('latin1') === 'LBUG'.slice(from);
  } finally {
    closeSync(fd);
  }
}

/** A database's files on disk. Only the process whose turn it is may change them. */
export class DatabaseFiles {
  private constructor(
    readonly path: string,
    private readonly eventloomPath: string,
  ) {}

  static locate({ eventloomPath, setting }: StoreContext): DatabaseFiles {
    const usual = join(eventloomPath, 'projections', 'embedded.kuzu');
    const path = resolve(setting('EMBEDDED_GRAPH_PATH') ?? usual);
    if (belongsToPython(path)) return DatabaseFiles.fallback(eventloomPath);
    const isTaken = statSync(path, { throwIfNoEntry: false })?.size && !existsSync(`${path}.state`);
    if (isTaken && path !== usual) {
      throw new ZaxyError(
        'invalid_settings',
        `${path} already exists, and Zaxy did not create it.`,
        {
          remediation: 'Point EMBEDDED_GRAPH_PATH at an unused path, or delete that file.',
        },
      );
    }
    return new DatabaseFiles(path, eventloomPath);
  }

  static fallback(eventloomPath: string): DatabaseFiles {
    return new DatabaseFiles(join(eventloomPath, 'index', 'graph.kuzu'), eventloomPath);
  }

  makeFolder(): void {
    ensureLogFolder(this.eventloomPath);
    makePrivateFolder(dirname(this.path));
  }

  /** Changes with any write to the database, by anyone. */
  fingerprint(): string {
    const parts = ['', '.wal'].map((suffix) => {
      const stats = statSync(this.path + suffix, { bigint: true, throwIfNoEntry: false });
      return stats ? `${stats.ino}:${stats.size}:${stats.mtimeNs}` : 'none';
    });
    return `schema ${SCHEMA_VERSION} ${parts.join(' ')}`;
  }

  /**
   * Whether the files are as the last finished write left them. Kuzu has no checksums and can
   * crash on a damaged file, so no other is ever opened.
   */
  areSealed(): boolean {
    const state = `${this.path}.state`;
    return existsSync(state) && readFileSync(state, 'utf8').trim() === this.fingerprint();
  }

  /** Vouches for the files as they are now, and gives their fingerprint. */
  seal(): string {
    // Kuzu makes its write-ahead log anew, readable by all, after each checkpoint.
    if (this.walBytes() > 0) chmodSync(`${this.path}.wal`, 0o600);
    handToOwner(`${this.path}.wal`);
    const fingerprint = this.fingerprint();
    // Overwritten in place: truncating first would make ext4 flush the file.
    writeFileSync(`${this.path}.state`, `${fingerprint.padEnd(STATE_WIDTH)}\n`, { flag: 'r+' });
    return fingerprint;
  }

  walBytes(): number {
    return statSync(`${this.path}.wal`, { throwIfNoEntry: false })?.size ?? 0;
  }

  remove(): void {
    for (const suffix of CONTENT_SUFFIXES) rmSync(this.path + suffix, { force: true });
  }

  /** Leaves an empty file for Kuzu to fill, so that it is private from the start. */
  recreate(): void {
    this.remove();
    for (const suffix of ['.state', '']) writePrivateFile(this.path + suffix, '');
  }
}
