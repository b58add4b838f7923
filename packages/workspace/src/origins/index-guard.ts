import { rmSync, statSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { ifPossible } from '@zaxy/eventloom';
import { checkedOutFiles } from '../git/history.js';
import { readState, writeState } from '../util/state-file.js';
import type { LogOrigins } from './log-origins.js';

const INDEX_FILE = /(?:\/manifest|\.seg)"?$/i;

/**
 * Trust goes by sequence number, so the index must have been read here, from this very file. One
 * that git delivered may say anything, and an older one may point to another's line for the user's.
 */
export class IndexGuard {
  private readonly manifest: string;
  private checkedManifest: string | undefined;
  private checkedLog: string | undefined;

  constructor(
    private readonly origins: LogOrigins,
    private readonly memoryFolder: string,
    private readonly indexPath: string,
  ) {
    this.manifest = join(indexPath, 'manifest');
  }

  /** Call it before each read. Returns whether the index must be built again. */
  discardUnsafe(): boolean {
    const version = this.origins.untrusted()?.version ?? '';
    // This process may still hold the index that another has replaced.
    const holdsOlder = version !== '' && (this.checkedLog ?? version) !== version;
    const isUnchecked = version !== '' && version !== this.checkedLog;
    this.checkedLog = version;
    const path = this.origins.pathOf('indexed');
    const isOlder = isUnchecked && readState<{ version: string }>(path)?.version !== version;
    if (!isOlder && !(this.origins.isShared() && this.isShipped())) return holdsOlder;
    // Now, so that a long rebuild that is interrupted goes on from where it was.
    ifPossible(() => {
      rmSync(this.manifest, { force: true });
      if (isOlder) writeState(path, { version });
    });
    return true;
  }

  private isShipped(): boolean {
    const found = statSync(this.manifest, { throwIfNoEntry: false });
    const stamp = found && `${found.ino}:${found.ctimeMs}`;
    if (!stamp || stamp === this.checkedManifest) return false;
    this.checkedManifest = stamp;
    const entry = relative(this.memoryFolder, this.indexPath).replaceAll(sep, '/');
    return checkedOutFiles(this.memoryFolder, entry)?.some((path) => INDEX_FILE.test(path)) ?? true;
  }
}
