import { isDue, newPeer, ownIds, takeFrom, type Link, type Peer } from '@zaxy/sync';
import type { SessionContext } from '../context/context.js';
import { takeRecords, type Taken, type Unnamed } from './incoming.js';
import type { Sender } from './to-event.js';

export interface Received extends Omit<Taken, 'requests'> {
  /** Whether any replica had changed. */
  isNews: boolean;
}

/** A log that was restored or repaired may lack what earlier syncs gave it, or took from it. */
async function noticeLosses({ log }: SessionContext, { progress }: Link): Promise<void> {
  const { witness } = progress;
  if (!witness || (await log.get([{ seq: witness.seq }]))[0]?.hash === witness.hash) return;
  for (const peer of Object.values(progress.peers))
    Object.assign(peer, { taken: undefined, heeded: 0 });
  progress.mustReadBack = true;
}

function senderOf({ replica, remote }: Link, id: string, { signed }: Peer, all: boolean): Sender {
  const { trusted } = replica.choices;
  const [author, { name, email }] = [trusted[id], remote.author];
  const sharesAll = all && !!author && !!signed?.all;
  const isNamesake = author === name && !!email && signed?.author.email === email;
  const isSamePerson = sharesAll || isNamesake || ownIds(replica.choices).includes(id);
  const formerIds = signed?.formerIds ?? [];
  return {
    id,
    author: author ?? id,
    formerIds,
    sharesAll,
    isSamePerson,
    isTrusted: author !== undefined,
  };
}

/** The replicas to read, each with the state to note its progress in. */
function dueSenders(link: Link, all: boolean): [Sender, Peer][] {
  const { progress, replica, remote } = link;
  const due = Object.entries(progress.peers).flatMap(([id, peer]): [Sender, Peer][] => {
    const sender = senderOf(link, id, peer, all);
    // What is hidden is still here, so its author can still erase it.
    const hasErased =
      replica.choices.withdrawn.includes(id) &&
      (peer.signed?.withdrawals ?? 0) > (peer.heeded ?? 0);
    return isDue(peer, sender.sharesAll) && (sender.isTrusted || hasErased) ? [[sender, peer]] : [];
  });
  const { published, mustReadBack } = progress;
  if (!mustReadBack || !published) return due;
  const self = {
    id: replica.id,
    author: remote.author.name,
    sharesAll: true,
    isSamePerson: true,
    isTrusted: true,
    isSelf: true,
    formerIds: [],
  };
  return [[self, { ...newPeer(), commit: published.commit }], ...due];
}

/** Takes what trusted replicas have published. One that is refused does not stop the others. */
export async function receive(
  context: SessionContext,
  link: Link,
  all: boolean,
  findUnnamed: () => Promise<Unnamed>,
): Promise<Received> {
  await noticeLosses(context, link);
  const due = dueSenders(link, all);
  const total: Received = { received: 0, erased: 0, warnings: [], isNews: due.length > 0 };
  const unnamed = due.length > 0 ? await findUnnamed() : new Map<string, number>();
  for (const [sender, peer] of due) {
    const state = sender.isTrusted ? peer : { ...peer };
    await takeFrom(link, sender.id, state, sender.sharesAll, async (chunks) => {
      const barred = new Set(link.progress.barred);
      const taken = await takeRecords(context, chunks, sender, { unnamed, barred });
      link.progress.barred = [...barred];
      total.received += taken.received;
      total.erased += taken.erased;
      total.warnings.push(...taken.warnings);
      peer.requests = [...new Set([...peer.requests, ...taken.requests])];
    });
    peer.heeded = peer.signed?.withdrawals;
    await noteWitness(context, link);
    link.save();
  }
  link.progress.mustReadBack = undefined;
  await noteWitness(context, link);
  return total;
}

export async function noteWitness({ log }: SessionContext, { progress }: Link): Promise<void> {
  const head = await log.head();
  progress.witness = head && { seq: head.seq, hash: head.hash };
}
