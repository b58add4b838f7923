import { formatTime, tryParseCitation, type JsonObject, type LogEvent } from '@zaxy/eventloom';
import { recordKey, traceOf, type Ledger } from '@zaxy/projection';
import { commitRecordIds, originOf, quotesOf, recordIdOf } from '@zaxy/projection/internal';
import type { SessionContext } from '../context/context.js';
import { eventsAt } from '../history/entry.js';
import { chunkRecordId } from '../import/record.js';
import type { Targets } from './targets.js';

/** What an event did that must outlast its content. It holds none of that content. */
export interface Effects {
  /** What it had ended: all of an event, or with `edge` one edge of it. */
  closed: JsonObject[];
  /** The digests by which an import knows that it has had the record. */
  record_keys: string[];
  /** The same, for a turn that a hook saw without its record's id. */
  provisional_turns: JsonObject[];
  /** The record that it was received as, and the records that it ends. */
  received: JsonObject[];
  /** If it is private: itself, its later versions and what it quotes. */
  private: number[];
}

interface Closed {
  seq: number;
  at: number;
  edge?: string;
}

async function closedBy(context: SessionContext, ledger: Ledger, by: number): Promise<Closed[]> {
  const entry = ledger.entry(by);
  if (!entry) return [];
  const { closes, fact, edges } = entry;
  const cited = (await eventsAt(context, ledger, closes.seqs)).flatMap((event) => {
    const ending = ledger.lifetime(event).endByCitation;
    return ending?.bySeq === by ? { seq: event.seq, at: ending.at } : [];
  });
  const all: Closed[] = [
    ...cited,
    ...[...closes.nameKeys, ...(fact ? [fact.nameKey] : [])].flatMap((key) =>
      ledger.versionsEndedBy(by, key),
    ),
    ...[...closes.edgeKeys, ...edges.map(({ key }) => key)].flatMap((edge) =>
      ledger.edgesEndedBy(by, edge).map((ended) => ({ ...ended, edge })),
    ),
  ];
  return [...new Map(all.map((each) => [`${each.seq} ${each.edge ?? ''}`, each])).values()];
}

export function recordIdsOf(event: LogEvent): string[] {
  return [recordIdOf(event), chunkRecordId(event)].filter((id) => typeof id === 'string');
}

function keptOrigin(event: LogEvent): JsonObject[] {
  const origin = originOf(event);
  if (!origin) return [];
  const ends = origin.ends.map(([target, at]) => [target, at]);
  return [{ seq: event.seq, replica: origin.replica, record: origin.record, ends }];
}

function privateWith(ledger: Ledger, { seq, payload }: LogEvent): number[] {
  const key = ledger.entry(seq)?.fact?.nameKey;
  const later = (key ? ledger.versionsByKey(key) : []).filter((fact) => fact.seq > seq);
  const quoted = (quotesOf(payload) ?? []).flatMap(
    ({ citation }) => tryParseCitation(citation) ?? [],
  );
  return [seq, ...[...later, ...quoted].map((each) => each.seq)];
}

export async function effectsOf(
  context: SessionContext,
  ledger: Ledger,
  event: LogEvent,
  targets: Targets,
  withheld: ReadonlySet<number>,
): Promise<Effects> {
  // An edge's key is a digest of its ends, which must not outlive them.
  const closed = (await closedBy(context, ledger, event.seq))
    .filter(({ seq, edge }) => !edge || !targets.takesWhole(seq))
    .map(({ at, ...rest }) => ({ ...rest, at: formatTime(at), by: event.seq }));
  return {
    closed,
    record_keys: [...recordIdsOf(event), ...commitRecordIds(event)].map(recordKey),
    provisional_turns: traceOf(event).map((trace) => ({ ...trace })),
    received: targets.takesWhole(event.seq) ? keptOrigin(event) : [],
    private: withheld.has(event.seq)
      ? privateWith(ledger, event).filter((seq) => withheld.has(seq))
      : [],
  };
}
