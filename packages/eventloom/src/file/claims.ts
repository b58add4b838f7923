// A lock for file systems whose own does not exclude. A claim is a uniquely named file in a folder
// that is renamed into place, which fails while another claim is there. Removing a dead process's
// claim by its name can never remove a newer one. proper-lockfile, which has only a timeout, takes
// 10 s to recover from `kill -9`; this does so at once when it can see the process.
import { existsSync, readdirSync, renameSync, rmdirSync, rmSync, statSync } from 'node:fs';
import { writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { systemCodeOf } from '../errors.js';
import { isRunning, newClaimName } from './claimant.js';
import { ifPossible } from './if-possible.js';
import { makePrivateFolder, writePrivateFile } from './owner.js';

/** Beside the locked files. Once it exists, processes whose kernel lock works make claims too. */
export const CLAIMS_FOLDER = 'claims.lock';
const IN_FORCE = 'in-force';
const DRAFTS = 'drafts';
/** Lets a write that began before the folder existed reach the file. */
const GRACE_MS = 300;
const RENEWAL_MS = 1000;
/** The claim of a process that cannot be seen, as in another container, lapses after this. */
const LEASE_MS = 10_000;
/** Windows says EPERM. ENOENT is a draft that was swept away while its process was suspended. */
const TAKEN = new Set<string | undefined>(['ENOTEMPTY', 'EEXIST', 'EPERM', 'ENOENT']);

export interface Claim {
  isHeld(): boolean;
  release(): void;
}

const folderFor = (path: string): string => join(dirname(path), CLAIMS_FOLDER);

export const needsClaim = (path: string): boolean => existsSync(folderFor(path));

function bringIntoForce(folder: string): void {
  if (existsSync(join(folder, IN_FORCE))) return;
  makePrivateFolder(join(folder, DRAFTS));
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, GRACE_MS);
  writePrivateFile(join(folder, IN_FORCE), '');
}

/** `now` is by the file system's clock, since a container's may differ from its host's. */
function removeAbandoned(folder: string, now: number): void {
  ifPossible(() => {
    for (const name of readdirSync(folder)) {
      const path = join(folder, name);
      const isAlive = isRunning(name) ?? Math.abs(now - statSync(path).mtimeMs) < LEASE_MS;
      if (!isAlive) rmSync(path, { recursive: true, force: true });
    }
  });
}

function tryRename(draft: string, seat: string): boolean {
  try {
    renameSync(draft, seat);
    return true;
  } catch (error) {
    if (TAKEN.has(systemCodeOf(error))) return false;
    throw error;
  }
}

function hold(seat: string, name: string): Claim {
  const claim = join(seat, name);
  const renew = (): void => writeFileSync(claim, '.', { flag: 'r+' });
  const renewal = setInterval(() => ifPossible(renew), RENEWAL_MS).unref();
  return {
    isHeld: () => existsSync(claim),
    release() {
      clearInterval(renewal);
      ifPossible(() => rmSync(claim));
      ifPossible(() => rmdirSync(seat));
    },
  };
}

/** Claims the file for this process alone, if nobody is in the way. */
export function tryClaim(path: string): Claim | undefined {
  const [folder, name] = [folderFor(path), newClaimName()];
  const [seat, draft] = [join(folder, `${basename(path)}.held`), join(folder, DRAFTS, name)];
  bringIntoForce(folder);
  makePrivateFolder(draft);
  try {
    writePrivateFile(join(draft, name), '');
    if (tryRename(draft, seat)) return hold(seat, name);
    const now = statSync(draft).mtimeMs;
    removeAbandoned(seat, now);
    removeAbandoned(dirname(draft), now);
    // It goes only if it is empty. Windows renames nothing over a folder.
    ifPossible(() => rmdirSync(seat));
    return tryRename(draft, seat) ? hold(seat, name) : undefined;
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}
