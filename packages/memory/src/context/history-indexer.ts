import type { Ref } from '@zaxy/checkout';
import {
  REPAIR_EVENT,
  tryParseCitation,
  tryParseTime,
  vouchersOf,
  type LogEvent,
} from '@zaxy/eventloom';
import { digest, textField, textList } from '@zaxy/projection';
import { ACTIVITY_EVENTS } from '@zaxy/projection/internal';
import { labelCode } from '@zaxy/retrieval/internal';
import { RecordList, type Indexer } from '@zaxy/segments';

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
/** By the digest of an actor. */
const HAS_ACTED = new RecordList<true>('actor');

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

function readingOf({ seq, timestamp, payload }: LogEvent): Reading {
  const [time, { tokens }] = [tryParseTime(timestamp) ?? 0, payload];
  const code = labelCode(textField(payload, 'conversation'));
  return { seq, time, code, ...(typeof tokens === 'number' && { tokens }) };
}

/** Spares refs, citations, `show` and the dashboard a pass over the log. */
export const historyIndexer: Indexer = {
  version: '3',
  index(events, map) {
    for (const actor of new Set(events.map((event) => event.actor))) {
      if (HAS_ACTED.has(map, digest(actor))) continue;
      HAS_ACTED.append(map, digest(actor), true);
      ACTORS.append(map, '', actor);
    }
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
