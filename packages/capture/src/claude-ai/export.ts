import type { EventDraft, JsonObject } from '@zaxy/eventloom';
import type { RecordFormat } from '../contract.js';
import { nativeId } from '../events/origin.js';
import type { Project } from '../events/project.js';
import { turnDrafts } from '../events/turn.js';
import { contentText, objectsOf, textOf, timeOf } from '../input/values.js';

const SOURCE = 'claude.ai';

function readConversation(record: JsonObject, project: Project): EventDraft[] | string {
  const conversation = textOf(record.uuid);
  if (!conversation || !Array.isArray(record.chat_messages)) {
    return 'not a conversation with a uuid and chat_messages';
  }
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
    return [...turnDrafts(origin, { id, role, text, index }), ...attachments];
  });
}

export const claudeAiFormat: RecordFormat = {
  name: SOURCE,
  recognises: (record) => Array.isArray(record.chat_messages),
  reader: ({ project }) => ({ read: (record) => readConversation(record, project) }),
};
