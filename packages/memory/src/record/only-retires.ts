import type { EventDraft, LogEvent } from '@zaxy/eventloom';
import { extract, type Extraction } from '@zaxy/projection';
import { PRIVATE_EVENT, UNDONE_EVENT } from '@zaxy/projection/internal';

function extractDraft({ type, actor, payload }: EventDraft): Extraction {
  const event = { seq: 1, timestamp: '', thread: '', type: type.trim(), actor, payload };
  return extract(event as LogEvent);
}

/** Whether the event may end a memory, now or later, by any means. */
export function mayRetire(draft: EventDraft): boolean {
  const { retirements, until, assertion } = extractDraft(draft);
  const endsRule = until !== null && assertion?.entity.type === 'rule';
  const namesRecords = draft.type.trim() === UNDONE_EVENT || 'replaces_records' in draft.payload;
  return retirements.length > 0 || endsRule || namesRecords;
}

/** Whether the event would end a memory and put nothing in its place, as an invalidation does. */
export function onlyRetires(draft: EventDraft): boolean {
  const { retirements, passage } = extractDraft(draft);
  const isRetraction = ['memory.invalidated', UNDONE_EVENT, PRIVATE_EVENT].includes(
    draft.type.trim(),
  );
  return isRetraction || (retirements.length > 0 && !passage);
}
