import { maskSecrets, type EventDraft, type JsonObject } from '@zaxy/eventloom';
import type { ReadContext, RecordReader, TranscriptFormat } from '../../contract.js';
import { nativeId, type Origin } from '../../events/origin.js';
import type { Place } from '../../events/project.js';
import { addWaiting, takeWaiting, ToolCalls } from '../../events/tool-call.js';
import type { Call, CallResult, WaitingCalls } from '../../events/tool-call.js';
import { promptDrafts, turnDrafts } from '../../events/turn.js';
import { contentText, numberOf, objectOf, objectsOf, textOf, timeOf } from '../../input/values.js';
import { cleanText } from '../../text/clean.js';
import { commonCall } from '../common/tools.js';
import { piPrompt, piResult } from './words.js';

export const PI = 'pi';

export interface State extends Place {
  conversation?: string;
  waiting: WaitingCalls;
  /** What the user typed, if the next message in their name is not that. Zaxy's extension notes it. */
  typed?: string;
}

export const isSessionHeader = ({ type, id, cwd }: JsonObject): boolean =>
  type === 'session' && !!textOf(id) && typeof cwd === 'string';

export class PiReader implements RecordReader {
  protected readonly source: string = PI;
  protected readonly calls: ToolCalls;

  constructor(
    private readonly context: ReadContext,
    readonly state: State = { waiting: [] },
  ) {
    this.calls = new ToolCalls(context.project, state);
  }

  read(record: JsonObject): EventDraft[] {
    const { state } = this;
    if (record.type === 'session')
      [state.conversation, state.cwd] = [textOf(record.id), textOf(record.cwd)];
    if (record.type === 'custom' && record.customType === 'zaxy')
      state.typed = maskSecrets(cleanText(contentText(objectOf(record.data).typed)));
    if (record.type !== 'message') return [];
    const origin: Origin = {
      source: this.source,
      conversation: state.conversation ?? this.context.fileName,
      observed_at: timeOf(record.timestamp),
    };
    // With its time, an entry's short id is the same in a fork and in no other conversation.
    const id = `${textOf(record.id) ?? ''}@${origin.observed_at ?? ''}`;
    return this.message(objectOf(record.message), id, origin);
  }

  protected call(name: string, input: JsonObject): Call | undefined {
    return commonCall(this.calls, name, input);
  }

  protected result(call: Call | undefined, message: JsonObject): CallResult {
    return piResult(call, message);
  }

  protected message(message: JsonObject, entryId: string, origin: Origin): EventDraft[] {
    const { waiting } = this.state;
    const [id, text] = [nativeId(origin, entryId), contentText(message.content).trim()];
    switch (message.role) {
      case 'user': {
        const { typed = text } = this.state;
        this.state.typed = undefined;
        return promptDrafts(origin, piPrompt(typed), { id });
      }
      case 'assistant':
        for (const use of objectsOf(message.content).filter(({ type }) => type === 'toolCall')) {
          const call = this.call(textOf(use.name) ?? 'unknown', objectOf(use.arguments));
          addWaiting(waiting, textOf(use.id) ?? '', call);
        }
        return turnDrafts(origin, { id, role: 'assistant', text });
      case 'toolResult': {
        const callId = textOf(message.toolCallId) ?? '';
        const call = takeWaiting(waiting, callId);
        return this.calls.drafts(origin, callId, call, this.result(call, message));
      }
      case 'bashExecution':
        return this.userCommand(message, entryId, origin);
      default:
        return [];
    }
  }

  /** The user ran it with `!`. What they ran with `!!` they kept from the model, and so from memory. */
  private userCommand(message: JsonObject, id: string, origin: Origin): EventDraft[] {
    const call = this.calls.userCommand(textOf(message.command) ?? '');
    if (!call || message.excludeFromContext) return [];
    const exitCode = numberOf(message.exitCode);
    const outcome = exitCode === undefined ? 'unknown' : undefined;
    const result = {
      failed: false,
      exitCode,
      outcome,
      output: contentText(message.output),
    } as const;
    return this.calls.drafts(origin, id, call, result);
  }
}

export const piFormat: TranscriptFormat<State> = {
  name: PI,
  recognises: (record) => isSessionHeader(record) && record.client === undefined,
  reader: (context, state) => new PiReader(context, state),
  cwdOf: (record) => (isSessionHeader(record) ? textOf(record.cwd) : undefined),
};
