import { kindOf } from '../extraction/rules.js';
import { holdsAt, type Fact } from '../model.js';
import type { Ledger } from './ledger.js';
import { CONTESTED, CROSSED } from './replicas.js';

/** Two results of one check, or two reports of one finished task, do not contradict each other. */
const mayConflict = ({ entity, properties }: Fact): boolean =>
  kindOf(entity.type) === 'knowledge' &&
  entity.type !== 'verification' &&
  properties.status !== 'completed';

class Search {
  private readonly heirs = new Map<number, Fact[]>();

  constructor(
    private readonly ledger: Ledger,
    private readonly at: number,
  ) {}

  /** What holds of the lines of descent that different replicas began from a fact. */
  rivalHeirs(seq: number): Fact[] {
    const replacers = this.replacersOf(seq);
    if (replacers.length < 2 || !this.ledger.entry(seq)?.fact) return [];
    const apart = (line: number, other: number): Fact[] =>
      this.heirsOf(line).filter(
        ({ seq: heir }) => !this.heirsOf(other).some((f) => f.seq === heir),
      );
    const areRivals = (line: number, other: number): boolean =>
      this.ledger.replicaOf(line) !== this.ledger.replicaOf(other) && apart(other, line).length > 0;
    return replacers.flatMap((line) =>
      replacers.flatMap((other) => (areRivals(line, other) ? apart(line, other) : [])),
    );
  }

  /** Versions of one entity hold together only if neither knew of the other. */
  rivalVersions(nameKey: string): Fact[][] {
    const holding = this.ledger.holdingByKey(nameKey, this.at).filter((fact) => this.counts(fact));
    const ids = new Set(holding.map(({ entity }) => entity.id));
    return [...ids].map((id) => holding.filter(({ entity }) => entity.id === id));
  }

  private counts(fact: Fact): boolean {
    return holdsAt(fact, this.at) && !this.ledger.untrusted(fact.seq) && mayConflict(fact);
  }

  private replacersOf(seq: number): number[] {
    const replacements = this.ledger
      .closingsOf(seq)
      .filter(({ reason, at }) => reason === 'superseded' && at <= this.at);
    return [...new Set(replacements.map((closing) => closing.seq))];
  }

  /** Without recursion, since one fact may have had thousands of versions. */
  private heirsOf(start: number): Fact[] {
    const known = this.heirs.get(start);
    if (known) return known;
    const [line, found] = [new Set([start]), [] as Fact[]];
    for (const seq of line) {
      const fact = this.ledger.fact(seq);
      if (fact && this.counts(fact)) found.push(fact);
      else if (fact) for (const next of this.replacersOf(seq)) line.add(next);
    }
    this.heirs.set(start, found);
    return found;
  }
}

const inOrder = (a: Fact, b: Fact): number =>
  a.validFrom - b.validFrom || (a.summary < b.summary ? -1 : 1);

/** Joins the groups that share a fact. */
function joined(groups: readonly Fact[][]): Fact[][] {
  const groupOf = new Map<number, Map<number, Fact>>();
  for (const group of groups) {
    const whole = new Map(
      group.flatMap((fact) => [...(groupOf.get(fact.seq) ?? [[fact.seq, fact] as const])]),
    );
    for (const seq of whole.keys()) groupOf.set(seq, whole);
  }
  return [...new Set(groupOf.values())].map((group) => [...group.values()].sort(inOrder));
}

const found = new WeakMap<Ledger, { at: number; groups: Fact[][] }>();

/**
 * The facts that hold at a time although they replace the same fact, or are versions of one, each
 * from a replica that did not know of the other. Oldest first within a group, newest group first.
 */
export function conflictsAt(ledger: Ledger, at: number): Fact[][] {
  if (!ledger.hasReceived) return [];
  const known = found.get(ledger);
  if (known?.at === at) return known.groups;
  const search = new Search(ledger, at);
  const candidates = [
    ...[...new Set(CROSSED.all(ledger.map, ''))].map((seq) => search.rivalHeirs(seq)),
    ...[...new Set(CONTESTED.all(ledger.map, ''))].flatMap((key) => search.rivalVersions(key)),
  ];
  const differ = (group: Fact[]): boolean => new Set(group.map(({ summary }) => summary)).size > 1;
  const groups = joined(candidates.filter(differ)).sort((a, b) =>
    inOrder(b.at(-1) as Fact, a.at(-1) as Fact),
  );
  found.set(ledger, { at, groups });
  return groups;
}

/** The facts that are in conflict with one. */
export function rivalsOf(ledger: Ledger, seq: number, at: number): Fact[] {
  const group = conflictsAt(ledger, at).find((each) => each.some((fact) => fact.seq === seq));
  const own = group?.find((fact) => fact.seq === seq);
  return withoutTwins(group?.filter(({ summary }) => summary !== own?.summary) ?? []);
}

/** Two replicas may have stated the very same fact. Of those that hold, this keeps the first. */
export function withoutTwins(facts: readonly Fact[]): Fact[] {
  const seen = new Set<string>();
  return facts.filter(
    ({ entity, summary }) => seen.size < seen.add(`${entity.id} ${summary}`).size,
  );
}
