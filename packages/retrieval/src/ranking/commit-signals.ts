// Signals for imported commits.
import type { Signal, WordFindings } from './findings.js';

/** Thousands of short messages match something by chance, where a conversation has the reasons. */
const COMMIT_WEIGHT = 0.55;
/** Once a file is named, a commit's words say little: most of them only repeat that name. */
const [WEIGHT_BY_NAME, NAMED_SCORE] = [0.18, 6];

/** It changed a file that the question names, or has the hash. */
export const namedCommit: Signal =
  ({ commits }) =>
  (seq) =>
    NAMED_SCORE * (commits?.strengths.get(seq) ?? 0);

export function commit({ table, commits }: WordFindings): (seq: number) => number {
  const weight = commits?.strengths.size ? WEIGHT_BY_NAME : COMMIT_WEIGHT;
  return (seq) => (table.isCommit(seq) ? weight : 1);
}
