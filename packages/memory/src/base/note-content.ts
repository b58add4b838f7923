import { isObject, type JsonObject, type LogEvent } from '@zaxy/eventloom';
import { textField } from '@zaxy/projection';

export const NOTE_EVENT = 'note.added';
export const NOTE_TYPE = 'note';

export interface NoteContent {
  key: string;
  title: string | null;
  body: string;
  metadata: JsonObject;
}

/** Undefined for any other event. One appended by hand may call its body by another name. */
export function noteIn({
  type,
  payload,
}: Pick<LogEvent, 'type' | 'payload'>): NoteContent | undefined {
  const key = type === NOTE_EVENT ? textField(payload, 'key') : undefined;
  if (key === undefined) return undefined;
  const { body, metadata } = payload;
  return {
    key,
    title: textField(payload, 'title') ?? null,
    body:
      typeof body === 'string' ? body : (textField(payload, 'content', 'text', 'summary') ?? ''),
    metadata: isObject(metadata) ? metadata : {},
  };
}
