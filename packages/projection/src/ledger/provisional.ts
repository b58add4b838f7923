import { isObject, tryParseTime } from '@zaxy/eventloom';
import type { EventDraft, Json, LogEvent } from '@zaxy/eventloom';
import { RecordList, type SegmentMap } from '@zaxy/segments';
import { PAIRING_EVENT, spokenText } from '../extraction/spoken.js';
import { digest } from '../model.js';
import { textList } from '../payload-fields.js';
import { STAND_INS } from './records.js';
import { IMPORTED } from './tables.js';

// A hook is not told a turn's native id, so its copy is provisional until it is paired with the
// transcript's record.

/** A provisional turn without its words. An erased line shows its length in any case. */
export interface TurnTrace {
  seq: number;
  /** See `streamOf`. */
  stream: string;
  length: number;
  at: number;
}

/** By stream. */
const TRACES = new RecordList<TurnTrace>('provisional');
/** By the sequence number of a provisional turn. */
const PAIRED = new RecordList<number>('paired');

/** The stream that lists every erased turn again, whatever its conversation. */
export const ERASED_TURNS = 'erased';

/** Stands for one role's turns, or its rules, in one conversation. */
export function streamOf({ type, actor, payload }: EventDraft): string {
  // A plan can come in the user's name, and older logs have it so.
  return digest(type, payload.form === 'plan' ? 'user' : actor, String(payload.conversation));
}

/** An erasure keeps it, as `provisional_turns`, so that a transcript cannot bring the turn back. */
export function traceOf(event: LogEvent): TurnTrace[] {
  const text = event.payload.provisional === true ? spokenText(event) : undefined;
  if (!text) return [];
  const at = tryParseTime(event.payload.observed_at) ?? tryParseTime(event.timestamp) ?? 0;
  return [{ seq: event.seq, stream: streamOf(event), length: text.length, at }];
}

function isTrace(value: Json): value is Json & TurnTrace {
  if (!isObject(value) || typeof value.stream !== 'string' || value.stream.length > 64)
    return false;
  return [value.seq, value.length, value.at].every((field) => typeof field === 'number');
}

const listOf = (value: Json | undefined): Json[] => (Array.isArray(value) ? value : []);

export function recordProvisional(event: LogEvent, isErasure: boolean, map: SegmentMap): void {
  const { type, seq, payload } = event;
  const traces = isErasure ? listOf(payload.provisional_turns).filter(isTrace) : traceOf(event);
  for (const trace of traces) {
    TRACES.append(map, trace.stream, trace);
    if (isErasure) TRACES.append(map, ERASED_TURNS, trace);
  }
  if (type !== PAIRING_EVENT) return;
  const keys = textList(payload.record_keys).map((key) => key.slice(0, 64));
  for (const key of keys) IMPORTED.append(map, key, seq);
  listOf(payload.seqs).forEach((turn, at) => {
    if (typeof turn !== 'number') return;
    PAIRED.append(map, turn, seq);
    if (keys[at]) STAND_INS.append(map, keys[at], turn);
  });
}

/** The provisional turns of a stream that no transcript has matched yet, oldest first. */
export function unpairedTurns(map: SegmentMap, stream: string): TurnTrace[] {
  const bySeq = new Map(TRACES.all(map, stream).map((trace) => [trace.seq, trace]));
  return [...bySeq.values()]
    .filter(({ seq }) => !PAIRED.has(map, seq))
    .sort((a, b) => a.seq - b.seq);
}
