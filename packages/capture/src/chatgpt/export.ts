import { isObject, type EventDraft, type JsonObject } from '@zaxy/eventloom';
import type { RecordFormat } from '../contract.js';
import { nativeId } from '../events/origin.js';
import { turnDrafts } from '../events/turn.js';
import { contentText, objectOf, textOf, timeOf } from '../input/values.js';

const SOURCE = 'chatgpt';
/** Private-use characters that mark where the page draws a source link. */
const LINK_MARKER = /\uE200[^\uE201]{0,1000}\uE201/g;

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

function readConversation(record: JsonObject): EventDraft[] | string {
  const conversation = textOf(record.conversation_id) ?? textOf(record.id);
  if (!conversation || !isObject(record.mapping))
    return 'not a conversation with an id and a mapping';
  let index = 0;
  return shownBranch(record).flatMap(([id, message]) => {
    const { role, name } = objectOf(message.author);
    const isForTool = (message.recipient ?? 'all') !== 'all';
    const isHidden = objectOf(message.metadata).is_visually_hidden_from_conversation === true;
    if ((role !== 'user' && role !== 'assistant') || isForTool || isHidden) return [];
    const content = objectOf(message.content);
    const text = contentText(content.parts ?? content.text).replace(LINK_MARKER, '');
    if (!text) return [];
    const observed_at = timeOf(message.create_time) ?? timeOf(record.create_time);
    const origin = { source: SOURCE, conversation, observed_at };
    const speaker = role === 'user' ? textOf(name)?.slice(0, 200) : undefined;
    return turnDrafts(origin, { id: nativeId(origin, id), role, text, speaker, index: index++ });
  });
}

export const chatGptFormat: RecordFormat = {
  name: SOURCE,
  recognises: (record) =>
    isObject(record.mapping) && ('current_node' in record || 'create_time' in record),
  reader: () => ({ read: readConversation }),
};
