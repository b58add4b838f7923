import { CommitHistory, commitTracesOf, isSameCommit } from '@zaxy/projection/internal';
import type { CommitTrace } from '@zaxy/projection/internal';
import type { Hit } from '../contracts.js';
import type { Trail } from './trail.js';

/** Reverts are fetched for the hits that an agent would act on. The others are only marked. */
const FOLLOWED = 5;
/** A revert makes no sense without its commit, so it ranks just behind. */
const BEHIND = 0.99;

/** Shows each commit once, at its best rank. Of two imported copies, the later has today's hash. */
function withoutCopies(hits: readonly Hit[], { findings: { table } }: Trail): Hit[] {
  const kept: { hit: Hit; trace?: CommitTrace }[] = [];
  const isImported = ({ event }: Hit): boolean => table.isCommit(event.seq);
  for (const hit of hits) {
    const [only, ...others] = commitTracesOf(hit.event);
    // A command that made several commits is no copy of one, nor is one with nothing to show.
    const trace = others.length === 0 && hit.paragraphs?.length !== 0 ? only : undefined;
    const first = trace && kept.find((each) => each.trace && isSameCommit(each.trace, trace));
    if (!first || !(isImported(hit) || isImported(first.hit))) {
      kept.push({ hit, trace });
      continue;
    }
    const { score, lanes, signals, support, event } = first.hit;
    const isNewer = isImported(first.hit) && isImported(hit) && hit.event.seq > event.seq;
    const shown = isNewer ? { ...hit, score, lanes, signals } : first.hit;
    first.hit = { ...shown, support: Math.max(support, hit.support) };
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
