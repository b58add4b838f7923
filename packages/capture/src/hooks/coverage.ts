import type { EventDraft } from '@zaxy/eventloom';
import { UNDONE_EVENT } from '@zaxy/projection/internal';

/** Whether a transcript's event is of a kind for which its client may fire no hook. */
export function escapesHooks({ type, actor, payload }: EventDraft): boolean {
  const { outcome, status, form, entered_via, replaces_records } = payload;
  if (type === 'command.completed')
    return actor === 'user' || outcome === 'denied' || outcome === 'unknown' || !!replaces_records;
  if (type === 'tool.call.completed') return status === 'error';
  return type === UNDONE_EVENT || form !== undefined || entered_via !== undefined;
}
