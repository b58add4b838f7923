import { CommitHistory, commitTracesOf, isSameCommit } from '@zaxy/projection/internal';
import type { CommitTrace } from '@zaxy/projection/internal';
import type { Hit } from '../contracts.js';
import type { Trail } from './trail.js';

/** Reverts are fetched for the hits that an agent would act on. The others are only marked. */
const FOLLOWED = 5;
/** A revert makes no sense without its commit, so it ranks just behind. */
const BEHIND = 0.99;

/**
 * Shows each commit once. The imported record has the author and the files, and the last one
 * imported has today's hash, so that one stays, at the best rank of any.
 */
function withoutCopies(hits: readonly Hit[], { findings: { table } }: Trail): Hit[] {
  const kept: { hit: Hit; trace?: CommitTrace }[] = [];
  const standing = ({ event: { seq } }: Hit): number => (table.isCommit(seq) ? seq : 0);
  for (const hit of hits) {
    // A command that made several commits is no copy of one.
    const [trace, ...others] = commitTracesOf(hit.event);
    const own = others.length === 0 ? trace : undefined;
    const first = own && kept.find((each) => each.trace && isSameCommit(each.trace, own));
    if (!first || standing(hit) + standing(first.hit) === 0) {
      kept.push({ hit, trace: own });
      continue;
    }
    const { score, lanes, signals } = first.hit;
    const support = Math.max(hit.support, first.hit.support);
    if (standing(hit) > standing(first.hit)) Object.assign(first, { hit, trace: own });
    first.hit = { ...first.hit, score, lanes, signals, support };
  }
  return kept.map(({ hit }) => hit);
}

/** Drops copies of a commit, and marks those that were reverted. `hits` come best first. */
export async function settleCommits(
  hits: readonly Hit[],
  trail: Trail,
  at: number,
  addsReverts: boolean,
): Promise<Hit[]> {
  const { ledger, table } = trail.findings;
  const history = new CommitHistory(ledger, at);
  const revertOf = ({ event }: Hit): number | undefined =>
    (table.isCommit(event.seq)
      ? [event.seq]
      : commitTracesOf(event).flatMap((trace) => history.madeBy(trace))
    )
      .map((seq) => history.revertOf(seq))
      .find((seq) => seq !== undefined);
  const found = new Map(hits.map((hit) => [hit.event.seq, hit]));
  for (const hit of addsReverts ? hits.slice(0, FOLLOWED) : []) {
    const seq = revertOf(hit);
    const revert = seq === undefined ? undefined : (found.get(seq) ?? (await trail.at(seq)));
    const score = hit.score * BEHIND;
    if (!revert || revert.score >= score) continue;
    const lifted = { score, lanes: ['traversal' as const], signals: { followsMatch: score } };
    found.set(revert.event.seq, { ...revert, ...lifted });
  }
  const ranked = [...found.values()].sort((a, b) => b.score - a.score);
  return withoutCopies(ranked, trail).map((hit) =>
    revertOf(hit) === undefined ? hit : { ...hit, caveat: 'reverted' },
  );
}
