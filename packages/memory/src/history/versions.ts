import { formatTime } from '@zaxy/eventloom';
import {
  kindOf,
  RULES,
  type Ending,
  type Fact,
  type Ledger,
  type MaybeReceived,
} from '@zaxy/projection';
import { rivalsOf } from '@zaxy/projection/internal';
import { untrustedMark, type MaybeUntrusted } from '../base/untrusted.js';
import type { SessionContext } from '../context/context.js';
import { eventsAt, toLogEntry, type LogEntry } from './entry.js';
import { staleMarks } from './file-hashes.js';

/** One version of a fact: who asserted it, when it held, and what ended it. */
export interface FactVersion extends MaybeUntrusted, MaybeReceived {
  entity_id: string;
  entity_name: string;
  entity_type: string;
  seq: number;
  hash: string;
  citation: string;
  summary: string;
  actor: string;
  recorded_at: string;
  valid_from: string;
  valid_to: string | null;
  /** `scheduled` has not begun to hold. */
  status: 'current' | 'scheduled' | Ending['reason'];
  /** The event that replaced or retired it. */
  ended_by: LogEntry | null;
  integrity_ok: boolean;
  /** Set when it holds, and a file that it names has changed. */
  may_be_stale?: true;
  /** The citations of other replicas' versions that hold beside it. */
  conflicts_with?: string[];
}

function statusOf(fact: Fact, ending: Ending | null, at: number): FactVersion['status'] {
  if (ending && ending.at <= Math.max(at, fact.validFrom)) return ending.reason;
  return fact.validFrom > at ? 'scheduled' : 'current';
}

/** `known` says how the facts ended, and `at` is the time of their status. */
export async function toVersions(
  context: SessionContext,
  known: Ledger,
  facts: readonly Fact[],
  at: number,
): Promise<FactVersion[]> {
  const seqs = new Set(facts.flatMap(({ seq }) => [seq, known.ending(seq)?.bySeq ?? seq]));
  const events = await eventsAt(context, known, [...seqs]);
  const entries = new Map(events.map((event) => [event.seq, toLogEntry(event, known)]));
  const marksOf = staleMarks(context.services);
  const byNumber = new Map(events.map((event) => [event.seq, event]));
  return facts.flatMap((fact) => {
    const [entry, ending] = [entries.get(fact.seq), known.ending(fact.seq)];
    if (!entry) return [];
    const [event, status] = [byNumber.get(fact.seq), statusOf(fact, ending, at)];
    const isStale = status === 'current' && event && marksOf({ event }).length > 0;
    const rivals = rivalsOf(known, fact.seq, at).map(({ citation }) => citation);
    return {
      entity_id: fact.entity.id,
      entity_name: fact.entity.name,
      entity_type: fact.entity.type,
      seq: fact.seq,
      hash: entry.hash,
      citation: fact.citation,
      summary: fact.summary,
      actor: entry.actor,
      recorded_at: entry.timestamp,
      valid_from: formatTime(fact.validFrom),
      valid_to: fact.validTo === null ? null : formatTime(fact.validTo),
      status,
      ended_by: entries.get(ending?.bySeq ?? 0) ?? null,
      integrity_ok: entry.integrity_ok,
      ...untrustedMark(known, fact.seq),
      ...(entry.origin && { origin: entry.origin }),
      ...(isStale && { may_be_stale: true as const }),
      ...(rivals.length > 0 && { conflicts_with: rivals }),
    };
  });
}

/** Every version of all that was stated on purpose, oldest first. Records of work are left out. */
export function statedFacts(ledger: Ledger): Fact[] {
  const types = new Set([...Object.values(RULES).map(({ entityType }) => entityType), 'event']);
  return [...types]
    .filter((type) => kindOf(type) === 'knowledge')
    .flatMap((type) => [...ledger.factsOfType(type), ...ledger.factsOfType(`completed_${type}`)])
    .sort((a, b) => a.seq - b.seq);
}
