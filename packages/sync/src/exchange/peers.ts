import { ZaxyError } from '@zaxy/eventloom';
import { fingerprint } from '../chain/key.js';
import { chunkFile } from '../chain/manifest.js';
import { parseRecords, type SyncRecord } from '../chain/record.js';
import { isRefusal, refusal } from '../chain/refusal.js';
import { changedChunks, verifyChain } from '../chain/verify.js';
import type { Link } from './link.js';
import { MOST_LITTER, type Peer } from './progress.js';

const MAX_REPLICAS = 1000;

export const newPeer = (): Peer => ({ commit: undefined, verified: [], requests: [] });

async function meet(link: Link, id: string, peer: Peer, commit: string): Promise<void> {
  const before = peer.signed;
  try {
    const {
      author,
      all,
      version,
      withdrawals,
      count,
      succeeds = [],
    } = (await link.snapshot(id, commit)).manifest;
    if (version < (before?.version ?? 0)) throw refusal('was put back to an earlier state');
    const formerIds = succeeds.map(({ public_key: key }) => fingerprint(key));
    peer.signed = { author, all, version, withdrawals, count, formerIds };
    peer.fault = undefined;
  } catch (error) {
    if (!isRefusal(error)) throw error;
    peer.fault = error.toJSON();
  }
  peer.commit = commit;
  const hasWithdrawn =
    !!before && (!!peer.fault || peer.signed?.withdrawals !== before.withdrawals);
  link.progress.litter += hasWithdrawn ? MOST_LITTER : 1;
}

/** Fetches the replicas that have changed and reads who they are. Returns why any could not be fetched. */
export async function fetchPeers(link: Link): Promise<Map<string, ZaxyError>> {
  const { listing, progress, replica } = link;
  if (listing.size > MAX_REPLICAS)
    throw new ZaxyError('limit_exceeded', `The remote has over ${MAX_REPLICAS} replicas.`, {
      remediation: 'Delete the refs of those that are no longer used, under refs/zaxy/.',
    });
  const { peers } = progress;
  const changed = [...new Set([...listing.keys(), ...Object.keys(peers)])].filter(
    (id) => id !== replica.id && listing.get(id) !== peers[id]?.commit,
  );
  if (changed.length === 0) return new Map();
  const store = await link.store();
  const faults = await store.fetch(changed.filter((id) => listing.has(id)));
  const kept = await store.kept();
  for (const id of changed.filter((each) => !faults.has(each))) {
    const [peer, commit] = [(peers[id] ??= newPeer()), listing.has(id) && kept.get(id)];
    if (commit) await meet(link, id, peer, commit);
    else {
      await store.keep({ [id]: undefined });
      Object.assign(peer, { commit: undefined, fault: undefined });
      progress.litter += MOST_LITTER;
    }
  }
  link.save();
  return faults;
}

export function isDue({ commit, fault, taken }: Peer, all: boolean): boolean {
  return !!commit && !fault && (taken?.commit !== commit || (all && !taken.all));
}

/**
 * Verifies a replica's chain, then hands over the chunks that the log may lack records of. If it is
 * refused, nothing is handed over and the peer has the fault.
 */
export async function takeFrom(
  link: Link,
  id: string,
  peer: Peer,
  all: boolean,
  take: (chunks: Iterable<SyncRecord[]>) => Promise<void>,
): Promise<void> {
  const { commit = '', taken } = peer;
  try {
    const snapshot = await link.snapshot(id, commit);
    const hasEarlier = taken && (taken.all || !all);
    const chunks = await snapshot.read(
      changedChunks(snapshot.manifest, hasEarlier ? peer.verified : []),
    );
    const verified = verifyChain(snapshot.manifest, chunks, peer.verified);
    function* parsed(): Generator<SyncRecord[]> {
      for (const [at, chunk] of chunks) yield parseRecords(chunk, chunkFile(at));
    }
    await take(parsed());
    Object.assign(peer, { verified, taken: { commit, all } });
  } catch (error) {
    if (!isRefusal(error)) throw error;
    peer.fault = error.toJSON();
  }
}
