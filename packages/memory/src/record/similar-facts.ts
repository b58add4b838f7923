import { holdsAt, type Fact, type Ledger } from '@zaxy/projection';
import { queryTerms } from '@zaxy/text';

/** Bounds the cost of an append, whatever the log's size. */
const RECENT_FACTS_PER_TERM = 64;
const MAX_TERMS = 24;
const MAX_EXAMINED = 12;
const MAX_NAMED = 3;
/** "Use Redis for the session cache" and "Use Memcached for the session cache" share three of four. */
const CLOSE_RESEMBLANCE = 0.6;
/** Two wordings of one rule differ more, and there are few rules to mistake it for. */
const RULE_RESEMBLANCE = 0.5;

/** Current facts of the same type whose names share most of this one's words. */
export function similarFacts(fact: Fact, ledger: Ledger, at: number): Fact[] {
  const terms = queryTerms(fact.entity.name).slice(0, MAX_TERMS);
  const least = fact.entity.type === 'rule' ? RULE_RESEMBLANCE : CLOSE_RESEMBLANCE;
  const votes = new Map<number, number>();
  for (const term of terms) {
    const seqs = ledger.recentFactsWithTerm(term, RECENT_FACTS_PER_TERM);
    for (const seq of seqs)
      if (seq !== fact.seq) votes.set(seq, (votes.get(seq) ?? 0) + 1 / Math.sqrt(seqs.length));
  }
  return [...votes]
    .sort((a, b) => b[1] - a[1] || b[0] - a[0])
    .slice(0, MAX_EXAMINED)
    .filter(([seq]) => {
      const other = ledger.entry(seq)?.fact?.entity;
      if (other?.type !== fact.entity.type) return false;
      const its = queryTerms(other.name);
      const shared = its.filter((term) => terms.includes(term)).length;
      return shared >= 2 && (2 * shared) / (its.length + terms.length) >= least;
    })
    .flatMap(([seq]) => ledger.fact(seq) ?? [])
    .filter((other) => holdsAt(other, at))
    .slice(0, MAX_NAMED);
}
