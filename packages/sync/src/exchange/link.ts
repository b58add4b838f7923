import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { makePrivateFolder, ZaxyError } from '@zaxy/eventloom';
import { readState, writeState } from '@zaxy/workspace';
import type { Listing, Remote } from '../git/remote.js';
import type { GitOptions } from '../git/run.js';
import { Snapshot } from '../git/snapshot.js';
import { Store } from '../git/store.js';
import type { Replica } from '../replica/replica.js';
import { MOST_LITTER, type Progress } from './progress.js';

/** One replica and one remote, for the length of a sync. It runs git only once something has changed. */
export class Link {
  readonly progress: Progress;
  private readonly path: string;
  private saved: string;
  private opened: Promise<Store> | undefined;

  constructor(
    readonly replica: Replica,
    readonly remote: Remote,
    readonly channel: string,
    readonly listing: Listing,
    private readonly options: GitOptions,
  ) {
    this.path = join(replica.folder, remote.key);
    const read = readState<Progress>(`${this.path}.json`);
    this.progress = { unconfirmed: [], peers: {}, litter: 0, ...read };
    if (this.progress.published ?? Object.keys(this.progress.peers)[0]) this.noticeLostStore();
    this.saved = JSON.stringify(this.progress);
  }

  /** Git does not sync its objects to disk, so a power cut can damage them. The remote has them all. */
  async mending<T>(work: () => Promise<T>): Promise<T> {
    try {
      return await work();
    } catch (error) {
      const store = await this.opened?.catch(() => undefined);
      if (!store || (await store.isSound())) throw error;
      store.discard();
      [this.opened, this.progress.litter] = [undefined, 0];
      throw new ZaxyError(
        'index_damaged',
        "Sync's git objects here were damaged, and are deleted.",
        {
          remediation: 'Nothing was lost. Run `zaxy sync` again, which fetches them anew.',
          cause: error,
        },
      );
    }
  }

  store(): Promise<Store> {
    const [commit] = this.listing.values();
    const stated = commit && (commit.length === 64 ? 'sha256' : 'sha1');
    makePrivateFolder(this.replica.folder);
    return (this.opened ??= new Store(
      `${this.path}.git`,
      this.remote,
      this.channel,
      this.options,
    ).open(stated ?? this.remote.objectFormat));
  }

  async snapshot(id: string, commit: string): Promise<Snapshot> {
    return Snapshot.of(await this.store(), commit, id, this.channel);
  }

  /** Call it once the log is durable up to where the progress says. */
  save(): void {
    const text = JSON.stringify(this.progress);
    if (text !== this.saved) writeState(`${this.path}.json`, this.progress);
    this.saved = text;
  }

  async finish(): Promise<void> {
    this.save();
    if (this.progress.litter < MOST_LITTER) return;
    await this.mending(async () => (await this.store()).prune());
    this.progress.litter = 0;
    this.save();
  }

  private noticeLostStore(): void {
    if (existsSync(`${this.path}.git`)) return;
    Object.assign(this.progress, { published: undefined, scan: undefined });
    for (const peer of Object.values(this.progress.peers)) peer.commit = undefined;
  }
}
