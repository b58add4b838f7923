import { isObject, SYNC_FIELD, tryParseTime } from '@zaxy/eventloom';
import type { EventDraft, Json } from '@zaxy/eventloom';
import { textList } from '../payload-fields.js';

/** Lists the records as which this log's own events are known to other replicas. */
export const NAMING_EVENT = 'sync.named';
/** A received record with no content: it only ends others, or asks that they be erased. */
export const BARE_EVENT = 'sync.received';
/** Marks the cited fact as private. */
export const PRIVATE_EVENT = 'memory.withheld';

/** A record ends its target at a time. Where it names itself, `by` is the record that follows it. */
export type RecordEnd = [target: string, at: string, by?: string];

/** Where a received event came from. */
export interface Origin {
  replica: string;
  author: string;
  record: string;
  /** When its author recorded it. */
  recordedAt: string | undefined;
  ends: RecordEnd[];
  /** Whether its author is this workspace's user, at another machine. */
  isSamePerson: boolean;
  /** Whether it rested on quotes, which stayed with its author. */
  wasQuoted: boolean;
}

const isEnd = (value: Json): value is Json & RecordEnd =>
  Array.isArray(value) &&
  value.every((part) => typeof part === 'string' && part.length <= 64) &&
  tryParseTime(value[1]) !== undefined;

const isName = (value: Json | undefined): value is string =>
  typeof value === 'string' && /^[\da-f]{8,64}$/.test(value);

export function readOrigin(field: Json | undefined): Origin | undefined {
  if (!isObject(field)) return undefined;
  const { replica, record, author, recorded_at: recordedAt, ends } = field;
  if (!isName(replica) || !isName(record)) return undefined;
  return {
    replica,
    record,
    author: typeof author === 'string' ? author : replica,
    recordedAt: typeof recordedAt === 'string' ? recordedAt : undefined,
    ends: Array.isArray(ends) ? ends.filter(isEnd) : [],
    isSamePerson: field.same_person === true,
    wasQuoted: field.quoted === true,
  };
}

/** Undefined for an event that was recorded here. */
export function originOf({ payload }: Pick<EventDraft, 'payload'>): Origin | undefined {
  return readOrigin(payload[SYNC_FIELD] as Json | undefined);
}

export interface MaybeReceived {
  /** Set when it came from another replica. */
  origin?: { replica: string; author: string; record: string };
}

/** The field that marks a received event in a result. Empty for any other. */
export function originMark(event: Pick<EventDraft, 'payload'>): MaybeReceived {
  const origin = originOf(event);
  if (!origin) return {};
  const { replica, author, record } = origin;
  return { origin: { replica, author, record } };
}

export interface Naming {
  seq: number;
  record: string;
  /** The replica that published it. */
  replica: string;
}

export function namingsOf({ type, payload }: EventDraft): Naming[] {
  const field = type === NAMING_EVENT ? payload[SYNC_FIELD] : undefined;
  if (!isObject(field) || !isName(field.replica) || !Array.isArray(payload.seqs)) return [];
  const [replica, records] = [field.replica, textList(field.records)];
  return payload.seqs.flatMap((seq: unknown, at) => {
    const record = records[at];
    return typeof seq === 'number' && isName(record) ? { seq, record, replica } : [];
  });
}

/** What a task with no id is called where it did not start, since its number there is another. */
export function travellingTaskName(record: string): string {
  return `task_${record.slice(0, 8)}`;
}
