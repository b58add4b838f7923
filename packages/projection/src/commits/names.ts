// A revert names its commit by hash, by pull request or by subject. A rebase or a squash changes
// the hash, so a commit is known by all three.
import { digest } from '../model.js';
import type { Commit } from './commit.js';

/** Git's own sentence, or a line that begins like it. "Partially reverts" leaves the commit standing. */
const REVERTS_HASH =
  /(?:^|\bthis )(?:reverts|revert)(?:\s+commit)?:?\s+(?:\S{0,200}\/commit\/)?([\da-f]{7,64})\b/gim;
const REVERTS_PULL = /^(?:this )?reverts (?:[\w.-]+\/[\w.-]+)?(#\d+)\b/im;
const REVERT_SUBJECT = /^(?:revert(?:\([^)]*\))?!?: *|(?:[^:"]{1,40}: )?revert +(?=["'“]))(.+)/i;
const LAST_PULL = / ?\((#\d+)\)$/;
const QUOTED = /^["'“](.*)["'”]$/;
/** Far more than a subject that anyone would quote. */
const MAX_SUBJECT = 500;

export const subjectName = (subject: string): string =>
  `subject ${digest(subject.replace(LAST_PULL, '').toLowerCase())}`;

/** The hashes, whole or abbreviated, that a message says it reverts. */
export function revertedHashes(message: string): string[] {
  return [...new Set(Array.from(message.matchAll(REVERTS_HASH), ([, hash = '']) => hash))].map(
    (hash) => hash.toLowerCase(),
  );
}

/** What a revert may call the commit, other than its hash. */
export function aliasesOf({ subject }: Commit): string[] {
  const short = subject.slice(0, MAX_SUBJECT);
  return [LAST_PULL.exec(short)?.[1] ?? [], subjectName(short)].flat();
}

/** The aliases by which a commit names the one that it reverts, surest first. */
export function revertedAliases({ subject, body }: Commit): string[] {
  // The last number is that of the revert's own pull request.
  const told = REVERT_SUBJECT.exec(subject.slice(0, MAX_SUBJECT))?.[1]?.replace(LAST_PULL, '');
  const reverted = told?.replace(QUOTED, '$1');
  const pull = REVERTS_PULL.exec(body)?.[1] ?? LAST_PULL.exec(reverted ?? '')?.[1];
  return [pull ?? [], reverted ? subjectName(reverted) : []].flat();
}
