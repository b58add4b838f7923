import type { EventDraft } from '@zaxy/eventloom';
import { recordKey } from '@zaxy/projection';
import { UNDONE_EVENT } from '@zaxy/projection/internal';
import { draftOf, type Origin } from './origin.js';
import { remember } from './remember.js';
import { wholesOf } from './rule.js';

/** A prompt and all that followed it, as far as the user could still take it back. */
export interface Exchange {
  recordIds: string[];
}

const MAX_EXCHANGES = 100;
const MAX_RECORDS = 500;

export function beginExchange<T extends object>(trail: (T & Exchange)[], fields: T): void {
  remember(trail, { ...fields, recordIds: [] }, MAX_EXCHANGES);
}

/** Counts the drafts to the latest exchange, and returns them. */
export function noteInExchange(trail: readonly Exchange[], drafts: EventDraft[]): EventDraft[] {
  const ids = trail.at(-1)?.recordIds ?? [];
  for (const { type, payload } of [...drafts, ...wholesOf(drafts)]) {
    if (type === UNDONE_EVENT) continue;
    // The prompt and the closing reply matter most, so a very long exchange loses its middle.
    if (ids.push(String(payload.record_id)) > MAX_RECORDS) ids.splice(MAX_RECORDS / 2, 1);
  }
  return drafts;
}

export function undoneDrafts(origin: Origin, recordIds: readonly string[]): EventDraft[] {
  if (recordIds[0] === undefined) return [];
  const fields = { record_id: `${recordIds[0]}#undone`, record_keys: recordIds.map(recordKey) };
  return [draftOf(UNDONE_EVENT, 'user', origin, fields)];
}

/** Takes back the last `count` exchanges. */
export function undoLast(trail: Exchange[], count: number, origin: Origin): EventDraft[] {
  const undone = count >= 1 ? trail.splice(-count) : [];
  return undone.flatMap(({ recordIds }) => undoneDrafts(origin, recordIds));
}
