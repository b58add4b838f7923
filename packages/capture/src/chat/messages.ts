import type { EventDraft, JsonObject } from '@zaxy/eventloom';
import type { ReadContext, RecordFormat, RecordReader } from '../contract.js';
import { ListReader } from '../input/lists.js';
import { objectsOf, textOf } from '../input/values.js';
import { chatFormat } from './format.js';

class MessagesReader extends ListReader {
  private readonly turns: RecordReader;
  private position = 0;

  constructor(private readonly context: ReadContext) {
    super();
    this.turns = chatFormat.reader(context);
  }

  /** A broken record keeps its place, so that mending it renames no conversation after it. */
  skip(text: string): void {
    if (/^\s*\{|["']messages["']/.test(text)) this.position++;
  }

  read(record: JsonObject): EventDraft[] | string {
    const { messages, timestamp = null } = record;
    const { fileName } = this.context;
    const place = ++this.position === 1 ? fileName : `${fileName}:${this.position}`;
    if (!Array.isArray(messages)) return 'messages is not a list';
    // A title or an `id` may repeat in another file, whose turns would then pass for imported.
    const conversation = textOf(record.conversation) ?? place;
    return this.readEach('message', messages, (message, turn_index) => {
      // A message that only calls tools has no content.
      const calls: JsonObject = message.tool_calls ? { content: '' } : {};
      return this.turns.read({ conversation, turn_index, timestamp, ...calls, ...message });
    });
  }
}

/** Each record is a conversation, as chat APIs and their training files have it. */
export const messagesFormat: RecordFormat = {
  name: chatFormat.name,
  recognises: ({ messages }) => objectsOf(messages).some((each) => chatFormat.recognises(each)),
  reader: (context) => new MessagesReader(context),
};
