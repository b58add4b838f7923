import { tryParseTime, withSyncField, type EventDraft, type JsonObject } from '@zaxy/eventloom';
import type { Ledger } from '@zaxy/projection';
import {
  BARE_EVENT,
  HOLDERS,
  isAgentsRule,
  travellingTaskName,
  UNDONE_EVENT,
} from '@zaxy/projection/internal';
import type { Content, SyncRecord } from '@zaxy/sync';
import { FEEDBACK_EVENTS, isKnowledge, isMemory, NUMBERING_EVENTS } from './travelling.js';
import { TASK_FIELDS, travellingPayload } from './travelling.js';

/** A replica whose records are being taken. */
export interface Sender {
  id: string;
  author: string;
  /** The replicas that it is a copy of, and may erase for. */
  formerIds: readonly string[];
  /** Set when a log takes back what it once published. */
  isSelf?: boolean;
  /** Whether both ends share everything, and so are one person's machines. */
  sharesAll: boolean;
  isSamePerson: boolean;
  /** If not, only its erasures of its own records count. */
  isTrusted: boolean;
}

export function isWanted(content: Content, { sharesAll }: Sender): boolean {
  const { type, actor, quoted } = content;
  const draft = { type, actor, payload: travellingPayload(type, content.payload, sharesAll) };
  if (sharesAll) return isMemory(draft);
  return type === UNDONE_EVENT || (isKnowledge(type) && (!!quoted || !isAgentsRule(draft)));
}

function localTask(ledger: Ledger, name: string): string {
  const record = /^task_([\da-f]{32})$/.exec(name)?.[1];
  if (!record) return name;
  const own = HOLDERS.all(ledger.map, record).find(({ seq }) => !ledger.replicaOf(seq));
  return own ? `task_${own.seq}` : travellingTaskName(record);
}

/** The payload in this log's own numbers. What it cites must be in the log by now. */
export function localPayload(ledger: Ledger, content: Content, all: boolean): JsonObject {
  const { type, cites = [] } = content;
  const payload = travellingPayload(type, content.payload, all);
  for (const field of TASK_FIELDS) {
    const name = payload[field];
    if (typeof name === 'string') payload[field] = localTask(ledger, name);
  }
  const seqs = cites.map((record) => HOLDERS.newest(ledger.map, record)?.seq ?? 0);
  if (NUMBERING_EVENTS.has(type)) payload.seqs = seqs;
  if (FEEDBACK_EVENTS.has(type) && seqs[0])
    payload.citation = `eventloom://${ledger.session}/events/${seqs[0]}`;
  return payload;
}

/** With no content, the event only ends what the record ends. */
export function toDraft(
  ledger: Ledger,
  { hash, ends = [], content }: SyncRecord,
  sender: Sender,
): EventDraft {
  const origin: JsonObject = {
    replica: sender.id,
    author: sender.author,
    record: hash,
    ...(ends.length > 0 && { ends: ends.map((end) => end.filter((part) => part !== undefined)) }),
    ...(sender.isSamePerson && { same_person: true }),
  };
  if (!content) return withSyncField({ type: BARE_EVENT, actor: 'zaxy', payload: {} }, origin);
  const { type, actor, recorded_at: recordedAt, quoted } = content;
  const payload = localPayload(ledger, content, sender.sharesAll);
  if (tryParseTime(payload.observed_at) === undefined) payload.observed_at = recordedAt;
  return withSyncField(
    { type, actor, payload },
    { ...origin, recorded_at: recordedAt, ...(quoted && { quoted: true }) },
  );
}
