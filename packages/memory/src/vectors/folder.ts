import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import {
  lockFile,
  makePrivateFolder,
  systemCodeOf,
  tryLockFile,
  writePrivateFile,
  ZaxyError,
  type FileLock,
} from '@zaxy/eventloom';
import { PROJECTION_VERSION, type Ledger } from '@zaxy/projection';
import { CHUNK_RULES, VectorFile, type Space } from '@zaxy/retrieval/vectors';
import { readState, writeState } from '@zaxy/workspace';
import { erasureMark } from './erasure-mark.js';

const [WRITE_LOCK, TURN_LOCK, ERASED] = ['write.lock', 'turn.lock', 'erased'];
const BATCH_LIMIT = 'batch-limit';

/** A folder of vector files, one for each model, and the rules by which processes share it. */
export class VectorFolder {
  constructor(private readonly path: string) {}

  spaces(): Space[] {
    return existsSync(this.path) ? VectorFile.spacesIn(this.path) : [];
  }

  /** Call `refresh` to read it. */
  file(space: Space): VectorFile {
    return new VectorFile(this.path, space, `${PROJECTION_VERSION}/${CHUNK_RULES}`);
  }

  /** The right to embed next, so that two processes do not pay for the same passages. */
  tryTurn(): FileLock | undefined {
    return tryLockFile(this.inside(TURN_LOCK));
  }

  async write<T>(change: () => T): Promise<T> {
    const lock = await lockFile(this.inside(WRITE_LOCK));
    try {
      return change();
    } finally {
      lock.release();
    }
  }

  /** How many texts the endpoint at `address` takes at once, where it has refused more. */
  batchLimit(address: string): number | undefined {
    const noted = readState<{ address: string; limit: number }>(join(this.path, BATCH_LIMIT));
    const { limit = 0 } = noted?.address === address ? noted : {};
    return Number.isInteger(limit) && limit > 0 ? limit : undefined;
  }

  noteBatchLimit(address: string, limit: number | undefined): void {
    if (limit !== this.batchLimit(address))
      writeState(this.inside(BATCH_LIMIT), { address, limit });
  }

  /** The `erasureMark` up to which erased content has been dropped. */
  erasedUpTo(): string {
    const path = join(this.path, ERASED);
    return existsSync(path) ? readFileSync(path, 'utf8') : '';
  }

  /** Leaves, of every model, only the vectors of passages that no erasure has touched. */
  async dropErased(ledger: Ledger): Promise<void> {
    const mark = erasureMark(ledger);
    if (this.erasedUpTo() === mark) return;
    await this.write(() => {
      if (this.erasedUpTo() === mark) return;
      const files = this.spaces().map((space) => this.file(space));
      this.removeAllBut(files.filter((file) => scrubbed(file, ledger)));
      writePrivateFile(join(this.path, ERASED), mark);
    });
  }

  /** The caller holds the write lock. Files that cannot be read go too. */
  removeAllBut(files: readonly VectorFile[]): void {
    const kept = [ERASED, BATCH_LIMIT, ...files.map(({ path }) => basename(path))];
    for (const name of readdirSync(this.path))
      if (!kept.includes(name) && !name.endsWith('.lock'))
        rmSync(join(this.path, name), { force: true, recursive: true });
  }

  private inside(name: string): string {
    makePrivateFolder(this.path);
    return join(this.path, name);
  }
}

/** False when the file cannot be rewritten, as on a full disk, and so must go as a whole. */
function scrubbed(file: VectorFile, ledger: Ledger): boolean {
  try {
    file.refresh();
    file.rewrite((seq) => !ledger.wasErased(seq));
    return true;
  } catch (error) {
    if (!systemCodeOf(error) || error instanceof ZaxyError) throw error;
    return false;
  }
}
