import { formatTime, isObject, prepareDraft, sha256, tryParseCitation } from '@zaxy/eventloom';
import { tryParseTime, ZaxyError, type JsonObject, type LogEvent } from '@zaxy/eventloom';
import { textField } from '@zaxy/projection';
import {
  quotesOf,
  travellingTaskName,
  UNDONE_EVENT,
  type RecordEnd,
} from '@zaxy/projection/internal';
import { lineOf, MAX_LISTED, MAX_RECORD_BYTES, recordHash } from '@zaxy/sync';
import type { Content, Request, SyncRecord } from '@zaxy/sync';
import type { Selection } from './selection.js';
import { FEEDBACK_EVENTS, INVALIDATION_EVENT, isKnowledge, isMemory } from './travelling.js';
import { NUMBERING_EVENTS, TASK_FIELDS, travellingPayload } from './travelling.js';

const MAX_FOLLOWED = 20;
const NO_RECORD = '0'.repeat(32);

/** A task with no id is named after its event's number, so its record travels in that name's place. */
function travellingTask(selection: Selection, name: string): string {
  if (!/^task_[\da-f]+$/.test(name)) return name;
  for (const { seq } of selection.ledger.versions(name, 'task')) {
    const [record] = selection.recordsOf(seq);
    if (record && (name === `task_${seq}` || name === travellingTaskName(record)))
      return `task_${record}`;
  }
  return name;
}

/** Masked again, since the log may be older than a pattern, or another tool's. */
export function payloadOf(selection: Selection, { type, actor, payload }: LogEvent): JsonObject {
  const draft = { type, actor, payload: travellingPayload(type, payload, selection.all) };
  const masked = prepareDraft(draft).payload;
  for (const field of TASK_FIELDS) {
    const name = masked[field];
    if (typeof name === 'string') masked[field] = travellingTask(selection, name);
  }
  return masked;
}

function citesOf(
  selection: Selection,
  { seq: own, type, payload }: LogEvent,
): string[] | undefined {
  const recordOf = (seq: unknown): string => selection.recordsOf(Number(seq))[0] ?? NO_RECORD;
  // What an undone rule had replaced holds again.
  if (type === UNDONE_EVENT)
    return selection.ledger.reachedBy(own).flatMap((seq) => selection.recordsOf(seq));
  if (NUMBERING_EVENTS.has(type)) return [payload.seqs ?? []].flat().map(recordOf);
  if (!FEEDBACK_EVENTS.has(type)) return undefined;
  return [recordOf(tryParseCitation(textField(payload, 'citation') ?? '')?.seq)];
}

function contentOf(selection: Selection, event: LogEvent): Content | undefined {
  const { type, actor, timestamp, payload, hash } = event;
  const cites = citesOf(selection, event);
  const travels = selection.all
    ? isMemory(event)
    : isKnowledge(type) || (type === UNDONE_EVENT && !!cites?.length);
  if (!travels || (FEEDBACK_EVENTS.has(type) && cites?.[0] === NO_RECORD)) return undefined;
  return {
    type,
    actor: prepareDraft({ type, actor, payload: {} }).actor,
    recorded_at: formatTime(tryParseTime(timestamp) ?? 0),
    payload: payloadOf(selection, event),
    cites,
    quoted: quotesOf(payload) && true,
    salt: sha256(`zaxy salt ${hash}`).slice(0, 16),
  };
}

/**
 * What it ended. The others may lack a fact that it replaces, which never left or came by another
 * remote, so it also replaces what that one did.
 */
function endsOfOthers(selection: Selection, seq: number): RecordEnd[] {
  const { ledger } = selection;
  const [closers, ends] = [new Set([seq]), [] as RecordEnd[]];
  for (const closer of closers) {
    for (const target of ledger.reachedBy(closer).filter((each) => each < closer)) {
      const closing = ledger.closingsOf(target).find((each) => each.seq === closer);
      if (!closing) continue;
      const records = selection.recordsOf(target);
      ends.push(...records.map((record): RecordEnd => [record, formatTime(closing.at)]));
      const mayBeUnknown =
        records.length === 0 || (ledger.replicaOf(target) && closers.size < MAX_FOLLOWED);
      if (mayBeUnknown && closing.reason === 'superseded') closers.add(target);
    }
  }
  return ends;
}

/** The ends of it that no later record will state: it must not arrive as current if it is not. */
function ownEnds(selection: Selection, event: LogEvent): RecordEnd[] {
  const { ledger, events, unaccepted } = selection;
  return ledger
    .closingsOf(event.seq)
    .filter(
      ({ seq }) =>
        seq < event.seq || !(events.has(seq) || unaccepted.has(seq) || ledger.replicaOf(seq)),
    )
    .map(({ seq, at, reason }): RecordEnd => {
      const [by] = reason === 'superseded' ? selection.recordsOf(seq) : [];
      const end: RecordEnd = [selection.hashOf(event), formatTime(at)];
      return by ? [end[0], end[1], by] : end;
    });
}

/** Records with no content, for what does not fit in one. */
export function bareRecords(
  { hash }: LogEvent,
  ends: readonly RecordEnd[],
  requests: readonly Request[] = [],
): SyncRecord[] {
  const count = Math.ceil(Math.max(ends.length, requests.length) / MAX_LISTED);
  const part = <T>(list: readonly T[], at: number): T[] | undefined =>
    list.length > at * MAX_LISTED ? list.slice(at * MAX_LISTED, (at + 1) * MAX_LISTED) : undefined;
  return Array.from({ length: count }, (_, at) => ({
    hash: recordHash(`${hash} ${at}`),
    ends: part(ends, at),
    requests: part(requests, at),
  }));
}

/** An own event's records: usually one. One that cannot travel is named in the selection's warnings. */
export function toRecords(selection: Selection, event: LogEvent): SyncRecord[] {
  const others = endsOfOthers(selection, event.seq);
  if (event.type === INVALIDATION_EVENT && others.length === 0) return [];
  try {
    const content = contentOf(selection, event);
    if (!content) return bareRecords(event, others);
    const ends = [...ownEnds(selection, event).slice(0, MAX_LISTED), ...others];
    const first = ends.splice(0, MAX_LISTED);
    const record = { hash: selection.hashOf(event), ends: first[0] && first, content };
    const isSmall = event.line.length < MAX_RECORD_BYTES / 8;
    if (isSmall || Buffer.byteLength(lineOf(record)) <= MAX_RECORD_BYTES)
      return [record, ...bareRecords(event, ends)];
    selection.warnings.push(`e${event.seq} is not sent: a record can be at most 960 KiB.`);
  } catch (error) {
    if (!(error instanceof ZaxyError) || error.code === 'index_damaged') throw error;
    selection.warnings.push(`e${event.seq} is not sent: ${error.message}`);
  }
  return bareRecords(event, others);
}

/** What events had ended that were erased before any sync saw them. */
export function endsOfErased(selection: Selection, erasure: LogEvent, after: number): RecordEnd[] {
  const { closed } = erasure.payload;
  return (Array.isArray(closed) ? closed : []).filter(isObject).flatMap(({ seq, at, by, edge }) => {
    const [closer, time] = [Number(by), tryParseTime(at)];
    const isOwn = closer > after && !selection.ledger.replicaOf(closer);
    if (edge || !isOwn || time === undefined || selection.private.has(closer)) return [];
    return selection.recordsOf(Number(seq)).map((record): RecordEnd => [record, formatTime(time)]);
  });
}
