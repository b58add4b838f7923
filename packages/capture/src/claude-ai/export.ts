import type { EventDraft, JsonObject } from '@zaxy/eventloom';
import { NEW_ARTIFACT, nextVersion, type Artifact } from '../artifacts/versions.js';
import type { RecordFormat } from '../contract.js';
import { nativeId, type Origin } from '../events/origin.js';
import type { Project } from '../events/project.js';
import { undoneDrafts } from '../events/trail.js';
import { turnDrafts } from '../events/turn.js';
import { contentText, objectsOf, textOf, timeOf } from '../input/values.js';
import { messageText, readReply, type Edit } from './reply.js';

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

/** By their ids. */
type Artifacts = ReadonlyMap<string, Artifact>;

interface Place {
  id: string;
  index: number;
}

/** One version for each artifact that a message changed, however many edits that took. */
function edited(before: Artifacts, edits: readonly Edit[]): Artifacts {
  const changed = new Map<string, Artifact>();
  for (const { artifactId, title, apply } of edits) {
    const old = changed.get(artifactId) ?? before.get(artifactId) ?? NEW_ARTIFACT;
    changed.set(artifactId, { ...old, title: title ?? old.title, text: apply(old.text) });
  }
  return changed;
}

function replyDrafts(
  origin: Origin,
  { id, index }: Place,
  message: JsonObject,
  context: { project: Project; before: Artifacts; isAbandoned: boolean },
): { drafts: EventDraft[]; after: Artifacts } {
  const { text, edits } = readReply(message, context.project);
  // Release 0.1 stored a reply with its reasoning or its artifacts in it, under the plain id.
  const isAsBefore = text === (contentText(message.content) || (textOf(message.text) ?? ''));
  const ids = isAsBefore ? { id } : { id: `${id}#shown`, replaces: id };
  const drafts = turnDrafts(origin, { ...ids, role: 'assistant', text, index });
  if (edits.length === 0) return { drafts, after: context.before };

  const after = new Map(context.before);
  [...edited(context.before, edits)].forEach(([artifactId, artifact], at) => {
    // An abandoned branch retires nothing of the one that stands.
    const recordIds = [
      ...(context.isAbandoned ? [] : artifact.recordIds),
      ...(isAsBefore ? [] : [id]),
    ];
    const place = { id: `${id}#artifact${at + 1}`, index };
    const next = nextVersion(origin, place, { ...artifact, recordIds });
    after.set(artifactId, next.artifact);
    drafts.push(...next.drafts);
  });
  return { drafts, after };
}

function attachmentDrafts(
  origin: Origin,
  { id, index }: Place,
  message: JsonObject,
  project: Project,
): EventDraft[] {
  return objectsOf(message.attachments).flatMap((file, at) =>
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
}

function readConversation(record: JsonObject, project: Project): EventDraft[] | string {
  const conversation = textOf(record.uuid);
  if (!conversation || !Array.isArray(record.chat_messages)) {
    return 'not a conversation with a uuid and chat_messages';
  }
  const abandoned = abandonedMessages(record);
  const artifactsAfter = new Map<unknown, Artifacts>();
  let standing: Artifacts = new Map();
  return objectsOf(record.chat_messages).flatMap((message, index) => {
    const observed_at = timeOf(message.created_at) ?? timeOf(record.created_at);
    const origin = { source: SOURCE, conversation, observed_at };
    const place = { id: nativeId(origin, textOf(message.uuid) ?? String(index)), index };
    const isAbandoned = abandoned.has(message);
    const before: Artifacts =
      (isAbandoned ? artifactsAfter.get(message.parent_message_uuid) : standing) ?? new Map();
    const { drafts: said, after } =
      message.sender === 'human'
        ? {
            drafts: turnDrafts(origin, { ...place, role: 'user', text: messageText(message) }),
            after: before,
          }
        : replyDrafts(origin, place, message, { project, before, isAbandoned });
    artifactsAfter.set(message.uuid, after);
    if (!isAbandoned) standing = after;
    const drafts = [...said, ...attachmentDrafts(origin, place, message, project)];
    const undone = isAbandoned ? drafts.map(({ payload }) => String(payload.record_id)) : [];
    return [...drafts, ...undoneDrafts(origin, undone)];
  });
}

export const claudeAiFormat: RecordFormat = {
  name: SOURCE,
  recognises: (record) => Array.isArray(record.chat_messages),
  reader: ({ project }) => ({ read: (record) => readConversation(record, project) }),
};
