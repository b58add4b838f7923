import { tryParseCitation, ZaxyError } from '@zaxy/eventloom';
import type { Fact, Ledger } from '@zaxy/projection';
import { endedOnArrival } from '@zaxy/projection/internal';
import { clip, queryTerms, singleLine } from '@zaxy/text';
import { checkQuery } from '../base/arguments.js';
import { presentOf } from '../base/present.js';
import type { SessionContext } from '../context/context.js';
import { resolveCitation } from './resolve-citation.js';
import { containing } from './text-match.js';
import { toVersions, type FactVersion } from './versions.js';

export interface BlameOptions {
  /** Only the entity of this type. */
  entityType?: string;
}

export interface Blame {
  session_id: string;
  name: string;
  /** Oldest first, with the facts of other names that it replaced or that replaced it. */
  versions: FactVersion[];
  /** Whether older versions were left out. */
  truncated: boolean;
}

const MAX_VERSIONS = 10_000;
const CANDIDATES_PER_TERM = 200;
const MAX_SUGGESTIONS = 5;

/** The newest version of each entity whose name holds the text, such as a preference by its key. */
function partlyNamed(ledger: Ledger, name: string, type: string | undefined): Fact[] {
  const holdsName = containing(name);
  const facts = [...queryTerms(name)]
    .flatMap((term) => ledger.recentFactsWithTerm(term, CANDIDATES_PER_TERM))
    .sort((a, b) => a - b)
    .flatMap((seq) => ledger.fact(seq) ?? [])
    .filter(({ entity }) => entity.type === (type ?? entity.type) && holdsName(entity.name));
  const keyed = facts.filter(({ entity }) => entity.name.endsWith(`:${name}`));
  const best = keyed.length > 0 ? keyed : facts;
  return [...new Map(best.map((fact) => [fact.entity.id, fact])).values()].reverse();
}

async function factsNamed(
  context: SessionContext,
  ledger: Ledger,
  name: string,
  type: string | undefined,
): Promise<Fact[]> {
  const exact = ledger.versions(name, type);
  if (exact.length > 0) return exact;
  const cited = tryParseCitation(name) && (await resolveCitation(context, name));
  const near = cited ? [ledger.fact(cited.seq) ?? []].flat() : partlyNamed(ledger, name, type);
  if (near.length === 1) return near;
  const names = near
    .slice(0, MAX_SUGGESTIONS)
    .map(({ entity }) => JSON.stringify(clip(singleLine(entity.name), 80)));
  throw new ZaxyError('not_found', `No fact is named ${JSON.stringify(clip(name, 80))}.`, {
    remediation:
      names.length > 0
        ? `Did you mean ${names.join(' or ')}?`
        : 'Find it with `zaxy memory query`, then give its name or its citation.',
  });
}

/** By valid time, except that a backdated replacement still follows what it replaced. */
function inSuccession(facts: readonly Fact[]): Fact[] {
  const byTime = facts.toSorted((a, b) => a.validFrom - b.validFrom || a.seq - b.seq);
  const awaited = new Map<number | null, number>();
  for (const { supersededBy: by } of facts) awaited.set(by, (awaited.get(by) ?? 0) + 1);
  const [ordered, waiting] = [[] as Fact[], new Map<number | null, Fact>()];
  for (const fact of byTime) {
    waiting.set(fact.seq, fact);
    for (
      let next = waiting.get(fact.seq);
      next && !awaited.get(next.seq);
      next = waiting.get(next.supersededBy)
    ) {
      ordered.push(next);
      waiting.delete(next.seq);
      awaited.set(next.supersededBy, (awaited.get(next.supersededBy) ?? 1) - 1);
    }
  }
  return [...ordered, ...waiting.values()];
}

/** The facts, their other versions, and all that they replaced or were replaced by. */
function lineage(ledger: Ledger, start: readonly Fact[]): Fact[] {
  const entities = new Set(start.map(({ entity }) => entity.id));
  const found: Fact[] = [];
  const replacersOf = (seq: number): number[] =>
    ledger.closingsOf(seq).flatMap((each) => (each.reason === 'superseded' ? each.seq : []));
  for (const id of entities) {
    for (const fact of ledger.history(id)) {
      found.push(fact);
      const { nameKeys = [], seqs = [] } = ledger.entry(fact.seq)?.closes ?? {};
      const replaced = nameKeys
        .flatMap((key) => ledger.versionsEndedBy(fact.seq, key).map(({ seq }) => seq))
        .concat(seqs, endedOnArrival(ledger.map, fact.seq))
        .filter((seq) => replacersOf(seq).includes(fact.seq));
      for (const seq of [...replaced, ...replacersOf(fact.seq)]) {
        const other = ledger.fact(seq);
        if (other) entities.add(other.entity.id);
      }
    }
  }
  return inSuccession(found);
}

/** Every version of a fact, by its name, an unambiguous part of its name, or a citation. */
export async function blame(
  context: SessionContext,
  name: string,
  { entityType }: BlameOptions = {},
): Promise<Blame> {
  checkQuery(name);
  return context.read(async (ledger) => {
    const facts = lineage(ledger, await factsNamed(context, ledger, name, entityType));
    return {
      session_id: context.id,
      name,
      versions: await toVersions(context, ledger, facts.slice(-MAX_VERSIONS), presentOf(ledger)),
      truncated: facts.length > MAX_VERSIONS,
    };
  });
}
