import { ROLE_CODES } from '@zaxy/retrieval/internal';
import type { Reader } from '../base/reader.js';
import type { TellingTerm } from './telling-terms.js';

const LEAST_TERMS = 2;
/** The share of a fact's terms that the prompt must hold. Its type and its reason count among them. */
const LEAST_SHARE = 0.3;
const MAX_FACTS = 12;

/** The stated facts of which a prompt holds a good part, best first. Some may no longer hold. */
export function factsOn({ table: { columns } }: Reader, terms: readonly TellingTerm[]): number[] {
  const matched = new Map<number, number>();
  for (const { seqs } of terms)
    for (const seq of seqs)
      if (columns.role[seq] === ROLE_CODES.fact) matched.set(seq, (matched.get(seq) ?? 0) + 1);
  return [...matched]
    .map(([seq, count]) => ({ seq, count, share: count / (columns.length[seq] || 1) }))
    .filter(({ count, share }) => count >= LEAST_TERMS && share >= LEAST_SHARE)
    .sort((a, b) => b.count * b.share - a.count * a.share || b.seq - a.seq)
    .slice(0, MAX_FACTS)
    .map(({ seq }) => seq);
}
