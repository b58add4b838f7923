import type { LogEvent } from '@zaxy/eventloom';
import { factTerms } from '../ledger/indexer.js';
import type { Ledger } from '../ledger/ledger.js';
import type { LedgerEntry } from '../ledger/tables.js';
import { nameKey, storable, type Entity, type Fact, type Relation } from '../model.js';
import type { ChangeBatch, EventNode, StoreCursor } from './contract.js';

export function toEventNode({ seq, hash, prevHash, type, actor, timestamp }: LogEvent): EventNode {
  return {
    seq,
    hash,
    prevHash,
    type: storable(type),
    actor: storable(actor),
    timestamp: storable(timestamp),
  };
}

function relationsAt(ledger: Ledger, seq: number): Relation[] {
  return (ledger.entry(seq)?.edges ?? []).flatMap(
    (_, ordinal) => ledger.relation(seq, ordinal) ?? [],
  );
}

function revisedFacts(
  entries: LedgerEntry[],
  before: Ledger,
  after: Ledger,
): ChangeBatch['revisedFacts'] {
  const keys = new Set(
    entries.flatMap(({ fact, closes }) => [...closes.nameKeys, ...(fact ? [fact.nameKey] : [])]),
  );
  const touched = [
    ...[...keys].flatMap((key) => before.versionsByKey(key)),
    ...entries.flatMap(({ closes }) => closes.seqs).flatMap((seq) => before.fact(seq) ?? []),
  ];
  return [...new Map(touched.map((fact) => [fact.seq, fact])).values()].flatMap((old) => {
    const { seq, validTo, supersededBy } = after.fact(old.seq) ?? old;
    return validTo === old.validTo && supersededBy === old.supersededBy
      ? []
      : [{ seq, validTo, supersededBy }];
  });
}

function revisedRelations(
  entries: LedgerEntry[],
  before: Ledger,
  after: Ledger,
): ChangeBatch['revisedRelations'] {
  const keys = new Set(
    entries.flatMap(({ edges, closes }) => [...closes.edgeKeys, ...edges.map(({ key }) => key)]),
  );
  const seqs = new Set([
    ...[...keys].flatMap((key) => before.edgeSeqs(key)),
    ...entries.flatMap(({ closes }) => closes.seqs),
  ]);
  return [...seqs]
    .flatMap((seq) => relationsAt(before, seq))
    .flatMap((old) => {
      const { seq, ordinal, source, target, validTo } = after.relation(old.seq, old.ordinal) ?? old;
      return validTo === old.validTo ? [] : [{ seq, ordinal, source, target, validTo }];
    });
}

/** What a store at `from` must change to take in the events that follow, up to `cursor`. */
export function changesFor(
  ledger: Ledger,
  events: EventNode[],
  from: StoreCursor | null,
  cursor: StoreCursor,
): ChangeBatch {
  const [before, after] = [ledger.asRecordedAt(from?.seq ?? 0), ledger.asRecordedAt(cursor.seq)];
  const entries = events.flatMap(({ seq }) => after.entry(seq) ?? []);
  const facts = events.flatMap(({ seq }): Fact | [] => after.fact(seq) ?? []);
  const relations = events.flatMap(({ seq }) => relationsAt(after, seq));
  const named: Entity[] = [
    ...facts.map(({ entity }) => entity),
    ...relations.flatMap(({ source, target }) => [source, target]),
  ];
  return {
    after: from,
    cursor,
    events,
    entities: [...new Map(named.map((entity) => [entity.id, entity])).values()],
    facts: facts.map((fact) => ({
      ...fact,
      nameKey: nameKey(fact.entity.name),
      terms: factTerms(fact),
    })),
    relations,
    revisedFacts: revisedFacts(entries, before, after),
    revisedRelations: revisedRelations(entries, before, after),
  };
}
