import { isObject, type EventDraft, type JsonObject } from '@zaxy/eventloom';
import type { RecordFormat } from '../contract.js';
import { nativeId } from '../events/origin.js';
import { turnDrafts } from '../events/turn.js';
import { objectOf, textOf, timeOf } from '../input/values.js';
import { CanvasEditor } from './canvas-edits.js';
import { Canvases, markedText } from './canvas.js';
import { shownText } from './spans.js';

const SOURCE = 'chatgpt';

/** Edits and retries branch the tree. The branch that was on screen ends at `current_node`. */
function shownBranch(conversation: JsonObject): [id: string, message: JsonObject][] {
  const nodes = new Map(Object.entries(objectOf(conversation.mapping)));
  const branch = new Map<string, JsonObject>();
  const current = textOf(conversation.current_node) ?? '';
  let id = nodes.has(current) ? current : [...nodes.keys()].at(-1);
  while (id !== undefined && !branch.has(id)) {
    const node = objectOf(nodes.get(id));
    branch.set(id, objectOf(node.message));
    id = textOf(node.parent);
  }
  return [...branch].reverse();
}

function readConversation(record: JsonObject, editor: CanvasEditor): EventDraft[] | string {
  const conversation = textOf(record.conversation_id) ?? textOf(record.id);
  if (!conversation || !isObject(record.mapping))
    return 'not a conversation with an id and a mapping';
  const canvases = new Canvases(editor);
  let index = 0;
  return shownBranch(record).flatMap(([node, message], at, branch) => {
    const { role, name } = objectOf(message.author);
    if (role !== 'user' && role !== 'assistant') return [];
    const observed_at = timeOf(message.create_time) ?? timeOf(record.create_time);
    const origin = { source: SOURCE, conversation, observed_at };
    const id = nativeId(origin, node);
    if ((message.recipient ?? 'all') !== 'all')
      return canvases.read(origin, { id, index }, message, branch[at + 1]?.[1]);
    const isHidden = objectOf(message.metadata).is_visually_hidden_from_conversation === true;
    const { text, hasSpanWords } = shownText(markedText(message));
    if (isHidden || message.channel === 'analysis' || !text) return [];
    // Release 0.1 stored such a reply without those words, under the plain id.
    const ids = hasSpanWords && role === 'assistant' ? { id: `${id}#shown`, replaces: id } : { id };
    const speaker = role === 'user' ? textOf(name)?.slice(0, 200) : undefined;
    return turnDrafts(origin, { ...ids, role, text, speaker, index: index++ });
  });
}

export const chatGptFormat: RecordFormat = {
  name: SOURCE,
  recognises: (record) =>
    isObject(record.mapping) && ('current_node' in record || 'create_time' in record),
  reader() {
    const editor = new CanvasEditor();
    return { read: (record) => readConversation(record, editor) };
  },
};
