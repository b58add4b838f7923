// Signals for imported commits. With these weights, importing the commits of three real coding
// histories costs 1 of the 113 pieces of evidence that their conversations give; a fifth more cost 3.
import type { Hit } from '../contracts.js';
import type { Signal, WordFindings } from './findings.js';

/** Thousands of short messages match something by chance, where a conversation has the reasons. */
const COMMIT_WEIGHT = 0.55;
/** Once a file is named, a commit's words say little: most of them only repeat that name. */
const [WEIGHT_BY_NAME, NAMED_SCORE] = [0.18, 6];
/** A commit tells what changed, and seldom how to do something. */
const FOR_HOW = 0.7;
/** Beside conversations, each further commit is worth this much of the last. */
const FURTHER = 0.9;

/** It changed a file that the question names, or has the hash. */
export const namedCommit: Signal =
  ({ commits }) =>
  (seq) =>
    NAMED_SCORE * (commits?.strengths.get(seq) ?? 0);

export function commitWeights({ table, commits, question }: WordFindings): (seq: number) => number {
  const weight =
    (commits?.strengths.size ? WEIGHT_BY_NAME : COMMIT_WEIGHT) * (question.asksHow ? FOR_HOW : 1);
  return (seq) => (table.isCommit(seq) ? weight : 1);
}

export const commit: Signal = commitWeights;

/** Keeps a long history from filling a checkout that conversations could answer. Best first. */
export function withFewerCommits(hits: readonly Hit[], { table }: WordFindings): Hit[] {
  let place = 0;
  return hits
    .map((hit) => {
      const factor = table.isCommit(hit.event.seq) ? FURTHER ** place++ : 1;
      if (factor === 1) return hit;
      const signals = { ...hit.signals, commit: (hit.signals.commit ?? 1) * factor };
      return { ...hit, score: hit.score * factor, signals };
    })
    .sort((a, b) => b.score - a.score);
}
