import type { Ref } from '@zaxy/checkout';
import { REPAIR_EVENT, tryParseCitation, vouchersOf, type LogEvent } from '@zaxy/eventloom';
import { textField, textList } from '@zaxy/projection';
import { RecordList, type Indexer } from '@zaxy/segments';

export const REF_EVENT = 'memory.ref.updated';

/** One list, in the order in which refs were set. */
export const REFS = new RecordList<Ref>('ref');
/** By sequence number: the erasure events that blanked all or part of it. */
export const ERASED_BY = new RecordList<{ seq: number; hash: string }>('erased');

/** By the sequence number of a citation that a repair changed: that citation, and what it became. */
export const MOVES = new RecordList<Move>('moved');

export type Move = [former: string, current: string];

export function movesOf({ type, payload }: Pick<LogEvent, 'type' | 'payload'>): Move[] {
  if (type !== REPAIR_EVENT) return [];
  const current = textList(payload.citations);
  return textList(payload.former_citations).map((former, at) => [former, current[at] ?? '']);
}

export function refOf({ type, payload, thread, timestamp }: LogEvent): Ref | undefined {
  if (type !== REF_EVENT) return undefined;
  const [name, hash] = [textField(payload, 'name'), textField(payload, 'target_hash')];
  if (!name || !hash || !Number.isSafeInteger(payload.target_seq)) return undefined;
  return {
    name,
    session_id: textField(payload, 'session_id') ?? thread,
    target_seq: payload.target_seq as number,
    target_hash: hash,
    ref_type: textField(payload, 'ref_type') ?? 'ref',
    updated_at: timestamp,
  };
}

/** Spares refs, citations and `show` a pass over the log. */
export const historyIndexer: Indexer = {
  version: '2',
  index(events, map) {
    for (const event of events) {
      const ref = refOf(event);
      if (ref) REFS.append(map, '', ref);
      for (const { seq } of vouchersOf(event))
        ERASED_BY.append(map, seq, { seq: event.seq, hash: event.hash });
      for (const move of movesOf(event))
        MOVES.append(map, tryParseCitation(move[0])?.seq ?? 0, move);
    }
  },
};
