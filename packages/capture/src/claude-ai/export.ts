import type { EventDraft, JsonObject } from '@zaxy/eventloom';
import type { RecordFormat } from '../contract.js';
import { nativeId } from '../events/origin.js';
import type { Project } from '../events/project.js';
import { undoneDrafts } from '../events/trail.js';
import { turnDrafts } from '../events/turn.js';
import { contentText, objectsOf, textOf, timeOf } from '../input/values.js';

const SOURCE = 'claude.ai';

/** Edits and retries branch a conversation. Unless it says otherwise, the newest branch stands. */
function abandonedMessages(conversation: JsonObject): Set<JsonObject> {
  const messages = objectsOf(conversation.chat_messages);
  const byId = new Map(messages.map((message) => [message.uuid, message]));
  const newest = messages.toSorted((a, b) =>
    (timeOf(a.created_at) ?? '').localeCompare(timeOf(b.created_at) ?? ''),
  );
  const isLinked = messages.some(({ parent_message_uuid: id }) => textOf(id) && byId.has(id));
  const abandoned = new Set(
    isLinked ? messages.filter((each) => 'parent_message_uuid' in each) : [],
  );
  let message = byId.get(textOf(conversation.current_leaf_message_uuid) ?? '') ?? newest.at(-1);
  while (message && abandoned.delete(message)) message = byId.get(message.parent_message_uuid);
  return abandoned;
}

function readConversation(record: JsonObject, project: Project): EventDraft[] | string {
  const conversation = textOf(record.uuid);
  if (!conversation || !Array.isArray(record.chat_messages)) {
    return 'not a conversation with a uuid and chat_messages';
  }
  const abandoned = abandonedMessages(record);
  return objectsOf(record.chat_messages).flatMap((message, index) => {
    const observed_at = timeOf(message.created_at) ?? timeOf(record.created_at);
    const origin = { source: SOURCE, conversation, observed_at };
    const id = nativeId(origin, textOf(message.uuid) ?? String(index));
    const role = message.sender === 'human' ? 'user' : 'assistant';
    // `text` runs the reasoning and the answer together; the parts keep them apart.
    const text = contentText(message.content) || (textOf(message.text) ?? '');
    const attachments = objectsOf(message.attachments).flatMap((file, at) =>
      turnDrafts(origin, {
        id: `${id}#file${at + 1}`,
        role: 'tool',
        text: project.ignores(textOf(file.file_name) ?? '.')
          ? ''
          : contentText(file.extracted_content),
        index,
        speaker: textOf(file.file_name)?.slice(0, 200),
      }),
    );
    const drafts = [...turnDrafts(origin, { id, role, text, index }), ...attachments];
    const undone = abandoned.has(message)
      ? drafts.map(({ payload }) => String(payload.record_id))
      : [];
    return [...drafts, ...undoneDrafts(origin, undone)];
  });
}

export const claudeAiFormat: RecordFormat = {
  name: SOURCE,
  recognises: (record) => Array.isArray(record.chat_messages),
  reader: ({ project }) => ({ read: (record) => readConversation(record, project) }),
};
