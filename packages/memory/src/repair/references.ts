// The fields in which one event points to another by number or hash, and which Zaxy acts on.
// A citation anywhere else stays as it was written: it still resolves.
import { ERASURE_EVENT, formatCitation, isObject, sha256, tryParseCitation } from '@zaxy/eventloom';
import type { Citation, Json, JsonObject, LogEvent } from '@zaxy/eventloom';
import { REFLECTION_EVENT } from '@zaxy/lessons';
import { PAIRING_EVENT, textField } from '@zaxy/projection';
import { ACTIVITY_EVENTS, NAMING_EVENT, quotesOf, UNDONE_EVENT } from '@zaxy/projection/internal';
import { REF_EVENT } from '../context/history-indexer.js';

/** Where an event is in the repaired chain. */
export interface Place {
  seq: number;
  hash: string;
  type: string;
  line: Buffer;
}

export interface Places {
  session: string;
  cited(citation: Citation): Place | undefined;
  /** By a number in the branch of the event that is being moved. */
  numbered(seq: number): Place | undefined;
}

const POINTERS = ['supersedes', 'citation', 'entity_name', 'taskId', 'task_id', 'task'];

const listOf = (value: Json | undefined): Json[] => (Array.isArray(value) ? value : []);

function movedName(name: Json, places: Places): Json {
  if (typeof name !== 'string') return name;
  // A task that was given no id is named after its event.
  const task = places.numbered(Number(/^task_(\d+)$/.exec(name)?.[1]));
  if (task?.type === 'task.proposed') return `task_${task.seq}`;

  const cited = /[#/]/.test(name) ? tryParseCitation(name) : undefined;
  if (!cited || (cited.session ?? places.session) !== places.session) return name;
  const place = cited.hashPrefix ? places.cited(cited) : places.numbered(cited.seq);
  const isSame = !place || (place.seq === cited.seq && place.hash.startsWith(cited.hashPrefix));
  return isSame ? name : formatCitation(places.session, place);
}

/** No event has the number 0, so what pointed into a gap points nowhere. */
function movedNumber(seq: Json | undefined, places: Places): number {
  return places.numbered(Number(seq))?.seq ?? 0;
}

/** A line that was sealed again holds only what the erasure had left, so nothing is to be blanked. */
function movedVoucher(voucher: JsonObject, places: Places): JsonObject[] {
  const cited = { seq: Number(voucher.seq), hashPrefix: textField(voucher, 'hash') ?? '' };
  const place = places.cited(cited);
  if (!place) return [];
  const { seq, hash, line } = place;
  return [hash === voucher.hash ? voucher : { seq, hash, blanks: [], remains: sha256(line) }];
}

function movedErasure(payload: JsonObject, places: Places): JsonObject {
  const renumbered = (field: string): JsonObject => {
    if (!payload[field]) return {};
    const entries = listOf(payload[field])
      .filter(isObject)
      .map((entry) => ({
        ...entry,
        seq: movedNumber(entry.seq, places),
        ...(entry.by !== undefined && { by: movedNumber(entry.by, places) }),
      }));
    return { [field]: entries };
  };
  return {
    ...renumbered('closed'),
    ...renumbered('provisional_turns'),
    ...renumbered('received'),
    ...(payload.private && {
      private: listOf(payload.private).map((seq) => movedNumber(seq, places)),
    }),
    targets: listOf(payload.targets)
      .filter(isObject)
      .flatMap((each) => movedVoucher(each, places)),
  };
}

function movedFields(
  { type, payload }: Pick<LogEvent, 'type' | 'payload'>,
  places: Places,
): JsonObject {
  if (type === ERASURE_EVENT) return movedErasure(payload, places);
  if (
    [PAIRING_EVENT, REFLECTION_EVENT, NAMING_EVENT, UNDONE_EVENT, ...ACTIVITY_EVENTS].includes(
      type,
    ) &&
    payload.seqs
  )
    return { seqs: listOf(payload.seqs).map((seq) => movedNumber(seq, places)) };
  if (type !== REF_EVENT) return {};
  const hashPrefix = textField(payload, 'target_hash');
  const place = hashPrefix && places.cited({ seq: Number(payload.target_seq), hashPrefix });
  return place ? { target_seq: place.seq, target_hash: place.hash } : {};
}

/** The payload, pointing to where its events are now. */
export function withMovedReferences(
  event: Pick<LogEvent, 'type' | 'payload'>,
  places: Places,
): JsonObject {
  const payload = { ...event.payload, ...movedFields(event, places) };
  for (const field of POINTERS) {
    const value = payload[field];
    if (Array.isArray(value)) payload[field] = value.map((name) => movedName(name, places));
    else if (value) payload[field] = movedName(value, places);
  }
  const quotes = quotesOf(payload);
  if (quotes)
    payload.quotes = quotes.map((quote) => ({
      ...quote,
      citation: movedName(quote.citation, places),
    }));
  return payload;
}
