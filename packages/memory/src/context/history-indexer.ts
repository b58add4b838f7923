import type { Ref } from '@zaxy/checkout';
import { vouchersOf, type LogEvent } from '@zaxy/eventloom';
import { textField } from '@zaxy/projection';
import { RecordList, type Indexer } from '@zaxy/segments';

export const REF_EVENT = 'memory.ref.updated';

/** One list, in the order in which refs were set. */
export const REFS = new RecordList<Ref>('ref');
/** By sequence number: the erasure events that blanked all or part of it. */
export const ERASED_BY = new RecordList<{ seq: number; hash: string }>('erased');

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

/** Spares refs and `show` a pass over the log. */
export const historyIndexer: Indexer = {
  version: '1',
  index(events, map) {
    for (const event of events) {
      const ref = refOf(event);
      if (ref) REFS.append(map, '', ref);
      for (const { seq } of vouchersOf(event))
        ERASED_BY.append(map, seq, { seq: event.seq, hash: event.hash });
    }
  },
};
