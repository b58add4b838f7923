import { invalidRequest, ZaxyError } from '@zaxy/eventloom';
import { readChoices, Replica, REPLICA_ID, type Link } from '@zaxy/sync';
import { clip } from '@zaxy/text';
import type { SessionContext } from '../context/context.js';

export interface TrustWithdrawn {
  replica: string;
  author: string;
}

const LEAST_ID_LENGTH = 6;

function idAmong(ids: readonly string[], given: string, among: string): string {
  const start = given.trim().toLowerCase();
  const [id, other] =
    start.length < LEAST_ID_LENGTH ? [] : ids.filter((each) => each.startsWith(start));
  if (other) throw invalidRequest(`Several replicas begin with ${start}.`, 'Give the whole id.');
  if (id) return id;
  throw new ZaxyError('not_found', `No ${among} has the id ${JSON.stringify(clip(given, 40))}.`, {
    remediation: `Copy it, or its first ${LEAST_ID_LENGTH} characters, from \`zaxy sync --status\`.`,
  });
}

/** `all` leaves out those from which trust was withdrawn: each of them must be named. Returns a warning for each. */
export function giveTrust({ replica, progress }: Link, given: readonly string[]): string[] {
  const { choices } = replica;
  const signed = Object.entries(progress.peers).filter(
    ([id, peer]) => peer.signed && id !== replica.id,
  );
  const known = [...new Set([...signed.map(([id]) => id), ...choices.withdrawn])];
  const fresh = signed
    .filter(
      ([id, { commit, fault }]) =>
        commit && !fault && !choices.withdrawn.includes(id) && !choices.trusted[id],
    )
    .map(([id]) => id);
  const ids = given.flatMap((each) =>
    each === 'all' ? fresh : idAmong(known, each, 'replica on this remote'),
  );
  for (const id of ids) choices.trusted[id] = progress.peers[id]?.signed?.author.name ?? id;
  choices.withdrawn = choices.withdrawn.filter((id) => !ids.includes(id));
  const skipped = given.includes('all')
    ? choices.withdrawn.filter((id) => progress.peers[id]?.commit)
    : [];
  return skipped.map(
    (id) => `You withdrew trust from ${id}, so "all" leaves it out. Name it to trust it again.`,
  );
}

/** Hides what came from a replica, and takes no more. It changes no log, and reaches no remote. */
export async function withdrawTrust(
  { services, id: session }: SessionContext,
  given: string,
): Promise<TrustWithdrawn> {
  const trusted = readChoices(services.settings, session)?.trusted ?? {};
  // One that was never trusted is turned down, by its whole id.
  const id = REPLICA_ID.test(given)
    ? given
    : idAmong(Object.keys(trusted), given, 'trusted replica');
  const replica = await Replica.open(services.settings, session);
  try {
    const { choices } = replica;
    if (id === replica.id)
      throw invalidRequest('That is the id of this replica.', 'Give that of another.');
    const { [id]: author = id, ...others } = choices.trusted;
    Object.assign(choices, {
      trusted: others,
      withdrawn: [...new Set([...choices.withdrawn, id])],
    });
    replica.save();
    return { replica: id, author };
  } finally {
    replica.close();
  }
}
