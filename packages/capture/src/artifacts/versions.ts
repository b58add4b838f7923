import type { EventDraft } from '@zaxy/eventloom';
import type { Origin } from '../events/origin.js';
import { turnDrafts } from '../events/turn.js';

/** A text that an assistant writes beside a chat, and then revises: a canvas, or an artifact. */
export interface Artifact {
  title: string;
  text: string;
  /** The records of the versions so far. */
  recordIds: readonly string[];
  version: number;
}

export const NEW_ARTIFACT: Artifact = { title: '', text: '', recordIds: [], version: 0 };

/** Each version names those before it, so that it is not stored if any of them was erased. */
const MAX_EARLIER_RECORDS = 200;

/** The turns of an artifact's next version, which retire the earlier ones, and its new state. */
export function nextVersion(
  origin: Origin,
  place: { id: string; index: number },
  artifact: Artifact,
): { drafts: EventDraft[]; artifact: Artifact } {
  const { title, recordIds: earlier } = artifact;
  const version = artifact.version + 1;
  const text = title ? `${title}\n\n${artifact.text}` : artifact.text;
  const fields = { version, ...(earlier.length > 0 && { replaces_records: [...earlier] }) };
  const drafts = turnDrafts(origin, { ...place, role: 'assistant', text });
  for (const { payload } of drafts) Object.assign(payload, fields);
  const ids = drafts.map(({ payload }) => String(payload.record_id));
  const recordIds = [...earlier, ...ids].slice(-MAX_EARLIER_RECORDS);
  return { drafts, artifact: { ...artifact, version, recordIds } };
}

/** For an edit whose place is not found, since an export lacks what the user changed by hand. */
export function withUnplaced(text: string, edit: string): string {
  return [text, edit].filter(Boolean).join('\n\n');
}
