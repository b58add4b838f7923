import type { EventDraft, Json, JsonObject } from '@zaxy/eventloom';
import type { RecordFormat, RecordReader } from '../contract.js';
import { idPart } from '../events/origin.js';
import { turnDrafts, type Role } from '../events/turn.js';
import { contentText, labelOf, objectOf, textOf, timeOf, tryParseObject } from '../input/values.js';
import { headOf } from '../text/cut.js';

const SOURCE = 'chat';
const ROLES = new Map<string, Role>([
  ['user', 'user'],
  ['human', 'user'],
  ['assistant', 'assistant'],
  ['ai', 'assistant'],
  ['bot', 'assistant'],
  ['model', 'assistant'],
  ['system', 'system'],
  ['developer', 'system'],
  ['tool', 'tool'],
  ['function', 'tool'],
]);
const SPEAKER_FIELDS = 'speaker speaker_name name author sender from user username user_name'.split(
  ' ',
);
const CONVERSATION_FIELD = /"conversation"\s*:\s*(?:"(?:[^"\\]|\\.){0,400}"|\d+)/;

interface Conversation {
  name: string;
  idPrefix: string;
  next: number;
  /** How often each index was seen: some files number exchanges, not turns. */
  seen: Map<number, number>;
}

/** Who spoke. Only a user's turn is searched for other fields: there, a name decides whose rule it is. */
function speakerOf(record: JsonObject, role: Role): string | undefined {
  if (role !== 'user') return labelOf(record.speaker);
  const given = SPEAKER_FIELDS.map((field) => record[field]).find((value) => !isBlank(value));
  if (typeof given !== 'object') return labelOf(given);
  const { name, username, id } = objectOf(given);
  return labelOf(name) ?? labelOf(username) ?? labelOf(id) ?? 'someone';
}

function isBlank(value: Json | undefined): boolean {
  return value === undefined || value === null || value === '';
}

function shown(value: Json | undefined): string {
  if (typeof value === 'object' && value !== null) return 'a list or an object';
  return headOf(JSON.stringify(value ?? null), 60);
}

function indexOf(value: Json | undefined): number | undefined {
  const index = Number(labelOf(value));
  return Number.isSafeInteger(index) && index >= 0 ? index : undefined;
}

/** Field names as a spreadsheet heads its columns, such as "Turn Index", read like the plain ones. */
function withPlainNames(record: JsonObject): JsonObject {
  if (Object.keys(record).every((name) => /^[a-z_]+$/.test(name))) return record;
  const plain = (name: string): string =>
    name
      .trim()
      .replace(/([a-z])[ -]?([A-Z])|[ -]/g, '$1_$2')
      .toLowerCase();
  return Object.fromEntries(Object.entries(record).map(([name, value]) => [plain(name), value]));
}

export function roleOf(value: unknown): Role | undefined {
  return ROLES.get(textOf(value)?.trim().toLowerCase() ?? '');
}

class ChatReader implements RecordReader {
  private readonly conversations = new Map<string, Conversation>();
  private latest?: Conversation;
  /** Turns often share a timestamp, and parsing it is a fifth of the work. */
  private lastTime: [given?: Json, parsed?: string] = [];

  constructor(private readonly fileName: string) {}

  private conversation(name = this.fileName): Conversation {
    this.latest = this.conversations.get(name);
    if (!this.latest) {
      this.latest = { name, idPrefix: `${SOURCE}:${idPart(name)}#`, next: 0, seen: new Map() };
      this.conversations.set(name, this.latest);
    }
    return this.latest;
  }

  /** A broken record keeps its place, so that mending it moves no turn after it. */
  skip(text: string): void {
    if (!/^\s*\{|["']role["']/.test(text)) return;
    const named = tryParseObject(`{${CONVERSATION_FIELD.exec(text)?.[0] ?? ''}}`)?.conversation;
    this.conversation(labelOf(named) ?? this.latest?.name).next++;
  }

  read(given: JsonObject): EventDraft[] | string {
    const record = withPlainNames(given);
    const conversation = this.conversation(labelOf(record.conversation));
    const stated = indexOf(record.turn_index);
    const index = stated ?? conversation.next;
    const repeats = conversation.seen.get(index) ?? 0;
    conversation.seen.set(index, repeats + 1);
    conversation.next = index + 1;

    const { content, timestamp } = record;
    const role = roleOf(record.role);
    if (this.lastTime[0] !== timestamp) this.lastTime = [timestamp, timeOf(timestamp)];
    const [, observed_at] = this.lastTime;
    if (!role) return `role is ${shown(record.role)}, not user, assistant, system or tool`;
    if (content === undefined) return 'content is missing';
    const text = typeof content === 'number' ? String(content) : contentText(content);
    if (!text && !isBlank(content) && !Array.isArray(content)) return 'content is not text';
    if (stated === undefined && !isBlank(record.turn_index)) {
      return `turn_index is ${shown(record.turn_index)}, not a whole number from 0`;
    }
    if (!observed_at && !isBlank(timestamp)) {
      return `timestamp ${shown(timestamp)} is not a clear date: write it as 2026-03-14T09:30:00Z`;
    }
    const id = `${conversation.idPrefix}${index}${repeats > 0 ? `.${repeats}` : ''}`;
    return turnDrafts(
      { source: SOURCE, conversation: conversation.name, observed_at },
      { id, role, text, index, speaker: speakerOf(record, role)?.slice(0, 200) },
    );
  }
}

export const chatFormat: RecordFormat = {
  name: SOURCE,
  recognises(record) {
    const { role, content } = withPlainNames(record);
    return role !== undefined && content !== undefined;
  },
  reader: ({ fileName }) => new ChatReader(fileName),
};
