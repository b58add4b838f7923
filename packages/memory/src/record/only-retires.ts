import type { EventDraft, LogEvent } from '@zaxy/eventloom';
import { extract } from '@zaxy/projection';
import { UNDONE_EVENT } from '@zaxy/projection/internal';

/** Whether the event would end a memory and put nothing in its place, as an invalidation does. */
export function onlyRetires({ type, actor, payload }: EventDraft): boolean {
  const event = { seq: 1, timestamp: '', thread: '', type: type.trim(), actor, payload };
  const { retirements, passage } = extract(event as LogEvent);
  const isRetraction = event.type === 'memory.invalidated' || event.type === UNDONE_EVENT;
  return isRetraction || (retirements.length > 0 && !passage);
}
