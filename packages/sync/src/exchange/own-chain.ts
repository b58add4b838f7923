import { ChainDraft, EMPTY_CHAIN } from '../chain/draft.js';
import { successionOf } from '../chain/key.js';
import { chunkFile, FORMAT, MANIFEST_FILE, signed, type Manifest } from '../chain/manifest.js';
import { isRefusal } from '../chain/refusal.js';
import type { Snapshot } from '../git/snapshot.js';
import type { Blob } from '../git/store.js';
import type { Link } from './link.js';
import { MOST_LITTER, type Published, type Scan } from './progress.js';

/**
 * How the remote's ref of this replica compares with what it published. It is `stale` if it was
 * deleted, damaged or put back, and `taken` if another writer has the key.
 */
export type Standing = 'level' | 'stale' | 'taken';

const MAX_UNCONFIRMED = 20;

async function confirm(link: Link, published: Published): Promise<void> {
  const { progress, replica } = link;
  await (
    await link.store()
  ).keep({ own: published.commit, next: undefined, [replica.id]: undefined });
  const hasWithdrawn = published.withdrawals !== (progress.published?.withdrawals ?? 0);
  progress.litter += hasWithdrawn ? MOST_LITTER : 1;
  Object.assign(progress, { published, scan: published.scan, unconfirmed: [] });
  link.save();
}

/** Undefined unless it is whole and signed with this replica's key. */
async function fetchOwn(link: Link): Promise<Snapshot | undefined> {
  const [{ id }, store] = [link.replica, await link.store()];
  const fault = (await store.fetch([id], link.remote.pushesTo)).get(id);
  if (fault) throw fault;
  try {
    const snapshot = await link.snapshot(id, (await store.kept()).get(id) ?? '');
    await snapshot.read([...snapshot.chunks.keys()]);
    return snapshot;
  } catch (error) {
    if (isRefusal(error)) return undefined;
    throw error;
  }
}

/** Anyone who can push can put the same files in another commit, so only what is signed counts. */
function isOthers({ version, head, withdrawals }: Manifest, own: Published): boolean {
  return version === own.version
    ? head !== own.head || withdrawals !== own.withdrawals
    : version > own.version;
}

/** Finds out what became of earlier pushes. */
export async function settleOwnRef(link: Link): Promise<Standing> {
  const { progress, listing, replica } = link;
  const { published, unconfirmed } = progress;
  const commit = listing.get(replica.id);
  // A push that never landed may hold text that is erased by now.
  if (unconfirmed.length > 0 && (await (await link.store()).kept()).has('next')) {
    progress.litter += MOST_LITTER;
    link.save();
    await (await link.store()).keep({ next: undefined });
  }
  if (commit === published?.commit) return 'level';
  if (commit === undefined) return 'stale';
  const snapshot = await fetchOwn(link);
  if (snapshot) listing.set(replica.id, snapshot.commit);
  const landed = [published, ...unconfirmed].find(
    (each) => each && each.commit === snapshot?.commit,
  );
  if (landed) await confirm(link, landed);
  else if (snapshot && !published) {
    const { version, count, head, withdrawals, all, author } = snapshot.manifest;
    progress.mustReadBack = true;
    await confirm(link, {
      commit: snapshot.commit,
      version,
      count,
      head,
      withdrawals,
      all,
      author,
    });
  } else {
    progress.litter += MOST_LITTER;
    await (await link.store()).keep({ [replica.id]: undefined });
    return !published || (snapshot && isOthers(snapshot.manifest, published)) ? 'taken' : 'stale';
  }
  return 'level';
}

/** The replica's own chain on a remote, and the way to its next commit. */
export class OwnChain {
  readonly draft: ChainDraft;

  private constructor(
    private readonly link: Link,
    private readonly base: Snapshot | undefined,
  ) {
    this.draft = new ChainDraft(base?.manifest ?? EMPTY_CHAIN, async (places) =>
      base ? base.read(places) : new Map(),
    );
  }

  static async of(link: Link): Promise<OwnChain> {
    const { published } = link.progress;
    return new OwnChain(
      link,
      published && (await link.snapshot(link.replica.id, published.commit)),
    );
  }

  /** The commit is noted before it is pushed, so that a kill cannot make it look like another writer's. */
  async publish(all: boolean, scan: Scan | undefined): Promise<void> {
    const { link, base, draft } = this;
    const { replica, remote, progress, channel } = link;
    const [{ key, formerKeys }, { author }] = [replica.choices, remote];
    const chain = draft.finish();
    const version = (base?.manifest.version ?? 0) + 1;
    const manifest: Manifest = {
      ...{ zaxy_replica: FORMAT, channel, public_key: key.x, author, all, version },
      ...chain,
      ...(formerKeys[0] && {
        succeeds: formerKeys.map((former) => successionOf(former, replica.id)),
      }),
    };
    const files = new Map<string, Blob | Buffer>([
      [MANIFEST_FILE, Buffer.from(signed(manifest, key))],
      ...chain.chunks.map(
        (_, at) => [chunkFile(at), draft.changed.get(at) ?? (base?.chunks[at] as Blob)] as const,
      ),
    ]);
    const store = await link.store();
    const commit = await store.commit('next', files, author);
    const { count, head, withdrawals } = chain;
    const published = { commit, version, count, head, withdrawals, all, author, scan };
    progress.unconfirmed = [...progress.unconfirmed.slice(1 - MAX_UNCONFIRMED), published];
    link.save();
    await store.push(replica.id, commit, link.listing.get(replica.id));
    await confirm(link, published);
  }
}
