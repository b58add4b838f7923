import { isObject, type EventDraft, type JsonObject } from '@zaxy/eventloom';
import type { ReadContext, RecordReader, TranscriptFormat } from '../../contract.js';
import { nativeId, type Origin } from '../../events/origin.js';
import type { Place } from '../../events/project.js';
import { ToolCalls } from '../../events/tool-call.js';
import { promptDrafts, turnDrafts } from '../../events/turn.js';
import { contentText, objectOf, objectsOf, textOf, timeOf } from '../../input/values.js';
import { commonCall } from '../common/tools.js';
import { opencodePrompt, opencodeResult } from './words.js';

export const OPENCODE = 'opencode';

export interface State extends Place {
  conversation?: string;
  isSubagent?: boolean;
}

const isSession = ({ info }: JsonObject): boolean =>
  isObject(info) && !!textOf(info.id)?.startsWith('ses') && !!textOf(info.directory);

/**
 * Reads what `opencode export` prints: `{ info, messages: [{ info, parts }] }`. The messages may
 * also follow as records of their own.
 */
class OpenCodeReader implements RecordReader {
  private readonly calls: ToolCalls;

  constructor(
    private readonly context: ReadContext,
    readonly state: State,
  ) {
    this.calls = new ToolCalls(context.project, state);
  }

  read(record: JsonObject): EventDraft[] {
    if (!isSession(record)) return this.message(record);
    const { id, directory, parentID } = objectOf(record.info);
    Object.assign(this.state, { conversation: id, cwd: directory, isSubagent: !!parentID });
    return objectsOf(record.messages).flatMap((message) => this.message(message));
  }

  private origin(time: unknown): Origin {
    const conversation = this.state.conversation ?? this.context.fileName;
    return { source: OPENCODE, conversation, observed_at: timeOf(time) };
  }

  private message(record: JsonObject): EventDraft[] {
    const { id, role, time, summary } = objectOf(record.info);
    const { created } = objectOf(time);
    const parts = objectsOf(record.parts).filter(
      ({ synthetic, ignored }) => !synthetic && !ignored,
    );
    // The summary that compaction writes repeats the conversation.
    if (role === 'assistant')
      return summary === true ? [] : parts.flatMap((part) => this.replyPart(part, created));
    if (role !== 'user' || this.state.isSubagent) return [];
    const origin = this.origin(created);
    const texts = parts.filter(({ type }) => type === 'text');
    const { typed } = objectOf(objectOf(texts[0]?.metadata).zaxy);
    const prompt = opencodePrompt(textOf(typed) ?? contentText(texts));
    return promptDrafts(origin, prompt, { id: nativeId(origin, textOf(id) ?? '') });
  }

  private replyPart(part: JsonObject, created: unknown): EventDraft[] {
    const state = objectOf(part.state);
    const { start, end } = objectOf(part.time ?? state.time);
    // It is still being written.
    if (start !== undefined && end === undefined) return [];
    const origin = this.origin(end ?? created);
    if (part.type === 'text' && !this.state.isSubagent) {
      const id = nativeId(origin, textOf(part.id) ?? '');
      return turnDrafts(origin, { id, role: 'assistant', text: contentText(part.text).trim() });
    }
    if (part.type !== 'tool' || (state.status !== 'completed' && state.status !== 'error'))
      return [];
    const call = commonCall(this.calls, textOf(part.tool) ?? 'unknown', objectOf(state.input));
    return this.calls.drafts(origin, textOf(part.callID) ?? '', call, opencodeResult(call, state));
  }
}

export const opencodeFormat: TranscriptFormat<State> = {
  name: OPENCODE,
  recognises: isSession,
  reader: (context, state = {}) => new OpenCodeReader(context, state),
  cwdOf: () => undefined,
};
