import { MAX_PAYLOAD_BYTES, sha256 } from '@zaxy/eventloom';
import { MAX_CHUNKS } from '../chain/draft.js';
import { chunkFile, MANIFEST_FILE, readManifest, type Manifest } from '../chain/manifest.js';
import { refusal } from '../chain/refusal.js';
import type { Blob, Store } from './store.js';

/** A chunk is closed by the record that fills it. */
const MAX_FILE_BYTES = 2 * MAX_PAYLOAD_BYTES;
const MAX_REPLICA_BYTES = 1.5 * 2 ** 30;

/** A replica's commit whose manifest is signed. Only the files that the manifest names are read. */
export class Snapshot {
  private constructor(
    private readonly store: Store,
    readonly commit: string,
    readonly manifest: Manifest,
    readonly chunks: readonly Blob[],
  ) {}

  static async of(store: Store, commit: string, id: string, channel: string): Promise<Snapshot> {
    const files = await store.files(commit).catch(async (error: unknown) => {
      throw (await store.isSound()) ? refusal('is not a commit, or has too many files') : error;
    });
    const fileAt = (path: string): Blob => {
      const file = files.get(path);
      if (!file) throw refusal(`is damaged: ${path} is missing`);
      if (file.bytes > MAX_FILE_BYTES) throw refusal(`is too large: ${path} is over 2 MiB`);
      return file;
    };
    const [bytes] = (await store.read([fileAt(MANIFEST_FILE)])) as [Buffer];
    const manifest = readManifest(bytes, id, channel);
    if (manifest.chunks.length > MAX_CHUNKS) throw refusal(`has over ${MAX_CHUNKS} files`);
    const chunks = manifest.chunks.map((_, at) => fileAt(chunkFile(at)));
    if (chunks.reduce((sum, chunk) => sum + chunk.bytes, 0) > MAX_REPLICA_BYTES)
      throw refusal('is too large: it is over 1.5 GiB');
    return new Snapshot(store, commit, manifest, chunks);
  }

  /** Throws unless each chunk is the one that was signed. */
  async read(places: readonly number[]): Promise<Map<number, Buffer>> {
    const chunks = await this.store.read(places.map((at) => this.chunks[at] as Blob));
    return new Map(
      places.map((at, index) => {
        const chunk = chunks[index] as Buffer;
        if (sha256(chunk) === this.manifest.chunks[at]) return [at, chunk];
        throw refusal(`is damaged: ${chunkFile(at)} is not what it signed`);
      }),
    );
  }
}
