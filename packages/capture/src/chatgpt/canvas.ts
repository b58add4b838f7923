import type { EventDraft, JsonObject } from '@zaxy/eventloom';
import { NEW_ARTIFACT, nextVersion, type Artifact } from '../artifacts/versions.js';
import type { Origin } from '../events/origin.js';
import { contentText, objectOf, objectsOf, textOf, tryParseObject } from '../input/values.js';
import type { CanvasEditor } from './canvas-edits.js';
import { shownText } from './spans.js';

const CALL = /^canmore\.(create|update)_textdoc$/;

export function markedText(message: JsonObject): string {
  const content = objectOf(message.content);
  return contentText(content.parts ?? content.text);
}

/** The canvases of one conversation. Their text is only in the calls that make and edit them. */
export class Canvases {
  private readonly byId = new Map<string, Artifact>();
  private open = '';

  constructor(private readonly editor: CanvasEditor) {}

  /** What a message to a tool wrote. The one after it says to which canvas, and if it failed. */
  read(
    origin: Origin,
    place: { id: string; index: number },
    call: JsonObject,
    next: JsonObject = {},
  ): EventDraft[] {
    const verb = CALL.exec(textOf(call.recipient) ?? '')?.[1];
    const input = verb ? tryParseObject(markedText(call)) : undefined;
    const reply = objectOf(next.author).role === 'tool' ? next : {};
    const canvas = objectOf(objectOf(reply.metadata).canvas);
    if (!input || canvas.is_failure === true || /^Failed\b/.test(markedText(reply))) return [];

    this.open = textOf(canvas.textdoc_id) ?? (verb === 'create' ? place.id : this.open);
    const before = this.byId.get(this.open) ?? NEW_ARTIFACT;
    const title = textOf(input.name) ?? textOf(canvas.title) ?? before.title;
    const text = objectsOf(input.updates).reduce(
      (edited, update) => this.editor.apply(edited, update),
      textOf(input.content) ?? before.text,
    );
    if (text === before.text) return [];
    const shown = { ...before, title, text: shownText(text).text };
    const { drafts, artifact } = nextVersion(origin, place, shown);
    this.byId.set(this.open, { ...artifact, text });
    return drafts;
  }
}
