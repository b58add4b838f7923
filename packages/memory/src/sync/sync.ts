import { isDeepStrictEqual } from 'node:util';
import { toZaxyError, ZaxyError } from '@zaxy/eventloom';
import {
  fetchPeers,
  Link,
  noteOutcome,
  reach,
  refOf,
  Replica,
  repositoryOf,
  settleOwnRef,
} from '@zaxy/sync';
import { counted } from '../base/counted.js';
import type { SessionContext } from '../context/context.js';
import { receive, type Received } from './receive.js';
import { channelFor, typedIn, withRemoteName } from './remotes.js';
import type { Synced, SyncOptions } from './result.js';
import { Departure } from './send.js';
import { findMatters, NO_MATTERS, replicaStatuses, retiredSince } from './standing.js';
import { giveTrust } from './trust.js';

interface Contact {
  link: Link;
  isReached: boolean;
  /** Whether the remote has lost or changed what this replica published. */
  isStale: boolean;
  /** By id: why a replica could not be fetched. */
  faults: ReadonlyMap<string, ZaxyError>;
  warnings: string[];
}

const NOTHING_RECEIVED: Received = { received: 0, erased: 0, warnings: [], isNews: false };

async function contact(
  context: SessionContext,
  replica: Replica,
  options: SyncOptions,
): Promise<Contact> {
  const { settings } = context.services;
  const [channel, git] = [channelFor(context), { unattendedFor: options.unattendedFor }];
  const { remote, listing } = await withRemoteName(options.remote, replica.choices, (given) =>
    reach(
      repositoryOf(settings),
      { given, from: typedIn(settings), channel, self: replica.id },
      git,
    ),
  );
  if (listing instanceof ZaxyError) {
    if (!options.preview) throw listing;
    const link = new Link(replica, remote, channel, new Map(), git);
    const warnings = [
      `The remote was not reached, so its replicas are as last seen. ${listing.message}`,
    ];
    return { link, isReached: false, isStale: false, faults: new Map(), warnings };
  }
  let link = new Link(replica, remote, channel, listing, git);
  const standing = await link.mending(() => settleOwnRef(link));
  if (standing === 'taken' && !options.preview) {
    replica.renew();
    link = new Link(replica, remote, channel, listing, git);
  }
  const isStale = standing === 'stale';
  const warnings = [
    replica.formerId &&
      `This folder is a copy or a restored backup of the replica ${replica.formerId}, so it now has an id of its own, ${replica.id}. The other replicas must trust that: \`zaxy sync --trust ${replica.id}\`. If the old one is gone, delete ${refOf(channel, replica.formerId)} on the remote after this sync: nothing will ever erase text from it.`,
    standing === 'taken' &&
      options.preview &&
      'Another folder has published under this id. The next sync gives this one an id of its own.',
    isStale &&
      "This replica's ref on the remote was deleted or changed. A sync publishes it again.",
  ].filter((warning) => typeof warning === 'string');
  return {
    link,
    isReached: true,
    isStale,
    faults: await link.mending(() => fetchPeers(link)),
    warnings,
  };
}

/** Notes what the user chose. Returns whether conversations are to go, and whether they have agreed to that much. */
function choose(
  { link, warnings }: Contact,
  options: SyncOptions,
  isPersonal: boolean,
): { all: boolean; isAgreed: boolean } {
  const { replica, remote } = link;
  const chosen = replica.choicesFor(remote);
  // Personal memory is one person's by nature, and holds no conversations.
  const all = isPersonal || (options.all ?? chosen.sends === 'all');
  const wanted = all ? 'all' : 'knowledge';
  warnings.push(...giveTrust(link, options.trust ?? []));
  if (!options.preview) {
    if (options.yes || chosen.sends === 'all') chosen.sends = wanted;
    replica.leaveFormerPlaces(remote);
    replica.choices.author = remote.author.name;
    replica.save();
  }
  return { all, isAgreed: chosen.sends === 'all' || chosen.sends === wanted };
}

function mustPublish({ link, isStale }: Contact, departure: Departure, all: boolean): boolean {
  const { published } = link.progress;
  const isDescribed =
    published?.all === all && isDeepStrictEqual(published.author, link.remote.author);
  return isStale || !isDescribed || !departure.isEmpty;
}

async function send(departure: Departure, { received }: Received): Promise<void> {
  try {
    await departure.send();
  } catch (thrown) {
    const { code, message, remediation } = toZaxyError(thrown);
    const done = received > 0 ? `Received ${counted(received, 'record')}, but sent` : 'Sent';
    throw new ZaxyError(code, `${done} nothing. ${message}`, { remediation, cause: thrown });
  }
}

async function exchange(
  context: SessionContext,
  met: Contact,
  options: SyncOptions,
): Promise<Synced> {
  const { link } = met;
  const { replica, remote } = link;
  const { isPersonal } = context.services.settings;
  const { all, isAgreed } = choose(met, options, isPersonal);
  const takesAll = all && (isAgreed || isPersonal);
  const before = (await context.log.head())?.seq ?? 0;
  const taken = options.preview
    ? NOTHING_RECEIVED
    : await receive(context, link, takesAll, () => Departure.unnamed(context, link, takesAll));
  const departure = await Departure.of(context, link, all);
  // With nothing to send, someone who only reads is not asked, and leaves no trace on the remote.
  const isAsked = !isAgreed && (!!options.all || !departure.isEmpty);
  const sends = !options.preview && isAgreed && mustPublish(met, departure, all);
  if (sends) await send(departure, taken);
  else if (departure.isEmpty && !options.preview) departure.passOver();
  if (taken.received > 0) context.followInBackground();
  const isQuiet = !options.preview && !taken.isNews && departure.isEmpty;
  const status = isAsked ? 'needs_consent' : 'synced';
  return {
    session_id: context.id,
    status: options.preview ? 'preview' : status,
    remote: remote.shown,
    replica: replica.id,
    author: remote.author.name,
    all,
    auto: replica.choicesFor(remote).isAuto ?? false,
    agreed: isAgreed,
    reached: met.isReached,
    outgoing: departure.describe(!sends),
    received: taken.received,
    erased: taken.erased,
    retired: taken.received > 0 ? await retiredSince(context, before) : [],
    replicas: replicaStatuses(link, all, met.faults),
    ...(isQuiet ? NO_MATTERS : await findMatters(context, link, all)),
    warnings: [...met.warnings, ...taken.warnings, ...departure.warnings, ...context.takeNotices()],
  };
}

/** Takes what trusted replicas have published on a git remote, and publishes this one's records. */
export async function sync(context: SessionContext, options: SyncOptions = {}): Promise<Synced> {
  const { settings } = context.services;
  const replica = await Replica.open(settings, context.id);
  try {
    const met = await contact(context, replica, options);
    const { link } = met;
    // What others have erased leaves the objects here even when the push fails.
    const result = await link
      .mending(() => exchange(context, met, options))
      .finally(() => link.finish());
    if (result.status === 'synced') noteOutcome(settings, context.id, link.remote.name);
    return result;
  } finally {
    replica.close();
  }
}
