import type { Ref } from '@zaxy/checkout';
import {
  REPAIR_EVENT,
  tryParseCitation,
  tryParseTime,
  vouchersOf,
  type LogEvent,
} from '@zaxy/eventloom';
import { digest, textField, textList } from '@zaxy/projection';
import { ACTIVITY_EVENTS, commitOf } from '@zaxy/projection/internal';
import { labelCode } from '@zaxy/retrieval/internal';
import { RecordList, type Indexer, type SegmentMap } from '@zaxy/segments';

export const REF_EVENT = 'memory.ref.updated';

/** One list, in the order in which refs were set. */
export const REFS = new RecordList<Ref>('ref');
/** By sequence number: the erasure events that blanked all or part of it. */
export const ERASED_BY = new RecordList<{ seq: number; hash: string }>('erased');

/** By the sequence number of a citation that a repair changed: that citation, and what it became. */
export const MOVES = new RecordList<Move>('moved');

/** One list: each time that memory was read. */
export const READINGS = new RecordList<Reading>('reading');
/** One list: each actor, once. */
export const ACTORS = new RecordList<string>('actors');
/** One list: each path that a commit changed, once. */
export const COMMITTED = new RecordList<string>('committed');
/** By a digest: what those two lists have. */
const LISTED = new RecordList<true>('listed');

export interface Reading {
  seq: number;
  time: number;
  /** The `labelCode` of its conversation. */
  code: number;
  tokens?: number;
}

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

function listOnce(
  map: SegmentMap,
  list: RecordList<string>,
  kind: string,
  texts: readonly string[],
): void {
  for (const text of new Set(texts)) {
    const key = digest(kind, text);
    if (LISTED.has(map, key)) continue;
    LISTED.append(map, key, true);
    list.append(map, '', text);
  }
}

function readingOf({ seq, timestamp, payload }: LogEvent): Reading {
  const [time, { tokens }] = [tryParseTime(timestamp) ?? 0, payload];
  const code = labelCode(textField(payload, 'conversation'));
  return { seq, time, code, ...(typeof tokens === 'number' && { tokens }) };
}

/** Spares refs, citations, `show` and the dashboard a pass over the log. */
export const historyIndexer: Indexer = {
  version: '3',
  index(events, map) {
    listOnce(
      map,
      ACTORS,
      'actor',
      events.map(({ actor }) => actor),
    );
    listOnce(
      map,
      COMMITTED,
      'path',
      events.flatMap((event) => commitOf(event)?.changes.map(({ path }) => path) ?? []),
    );
    for (const event of events) {
      if (ACTIVITY_EVENTS.has(event.type)) READINGS.append(map, '', readingOf(event));
      const ref = refOf(event);
      if (ref) REFS.append(map, '', ref);
      for (const { seq } of vouchersOf(event))
        ERASED_BY.append(map, seq, { seq: event.seq, hash: event.hash });
      for (const move of movesOf(event))
        MOVES.append(map, tryParseCitation(move[0])?.seq ?? 0, move);
    }
  },
};
