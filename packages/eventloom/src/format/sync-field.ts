import { invalidRequest } from '../errors.js';
import type { EventDraft, JsonObject } from '../event.js';

/** The payload field that says which replica an event came from, or as which records it left. */
export const SYNC_FIELD = 'zaxy_sync';

/** No JSON can spell a symbol, so no tool, file or hook can pass for a sync. */
const VOUCHED = Symbol.for('zaxy.sync');

/** @internal The draft, to be stored with this as its `SYNC_FIELD`. */
export function withSyncField(draft: EventDraft, field: JsonObject): EventDraft {
  return Object.assign({ [VOUCHED]: field }, draft);
}

export function syncFieldOf(draft: EventDraft): JsonObject {
  if (draft.payload[SYNC_FIELD] !== undefined)
    throw invalidRequest(`Only \`zaxy sync\` may write ${SYNC_FIELD}.`, 'Leave that field out.');
  const field = (draft as { [VOUCHED]?: JsonObject })[VOUCHED];
  return field ? { [SYNC_FIELD]: field } : {};
}
