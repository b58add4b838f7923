import { sha256, tryParseTime, type EventDraft, type Json, type JsonObject } from '@zaxy/eventloom';
import type { ReadContext, RecordReader, TranscriptFormat } from '../../contract.js';
import { nativeId, type Origin } from '../../events/origin.js';
import type { Place } from '../../events/project.js';
import { remember } from '../../events/remember.js';
import { ToolCalls } from '../../events/tool-call.js';
import { beginExchange, noteInExchange, undoLast, type Exchange } from '../../events/trail.js';
import { promptDrafts, turnDrafts } from '../../events/turn.js';
import { contentText, objectOf, objectsOf, textOf, timeOf } from '../../input/values.js';
import { commonCall } from '../common/tools.js';
import { geminiPrompt, geminiResult, userCommandIn } from './words.js';

export const GEMINI = 'gemini-cli';

const ENDED = new Set<unknown>(['success', 'error', 'cancelled']);
const REFUSED = /User denied|User did not allow|denied by policy|requires user confirmation/;
const SUMMARY_TAKEN = 'Got it. Thanks for the additional context!';
const REWRITE_MS = 2000;
const MAX_REMEMBERED = 128;

export interface State extends Place {
  conversation?: string;
  isSubagent?: boolean;
  /** Set while compaction writes the history anew. */
  compactedAt?: number;
  /** The latest messages and calls. A message is written again whenever it grows. */
  taken: string[];
  trail: (Exchange & { promptId: string })[];
}

/** The client joins a message's parts with nothing between them. */
function textIn(content: Json | undefined): string {
  return Array.isArray(content)
    ? content.map((part) => contentText([part])).join('')
    : contentText(content);
}

/** The client's opening message lists the folders, the project's first. */
function statedFolder({ type, content }: JsonObject): string | undefined {
  const text = type === 'user' ? textIn(content) : '';
  return text.startsWith('<session_context>')
    ? /\*\*Workspace Directories:\*\*\n *- (.+)/.exec(text)?.[1]
    : undefined;
}

class GeminiReader implements RecordReader {
  private readonly calls: ToolCalls;

  constructor(
    private readonly context: ReadContext,
    readonly state: State,
  ) {
    this.calls = new ToolCalls(context.project, state);
  }

  read(record: JsonObject): EventDraft[] {
    const { state } = this;
    if (textOf(record.sessionId)) {
      state.conversation = textOf(record.sessionId);
      state.isSubagent = record.kind === 'subagent';
      // An older file is one object, with all of its messages.
      return objectsOf(record.messages).flatMap((message) => this.message(message));
    }
    if (record.$patch || record.$set) state.compactedAt = undefined;
    const rewound = state.trail.findIndex(({ promptId }) => promptId === record.$rewindTo);
    if (rewound >= 0)
      return undoLast(state.trail, state.trail.length - rewound, this.origin(record));
    return this.message(record);
  }

  private origin({ timestamp }: JsonObject): Origin {
    const conversation = this.state.conversation ?? this.context.fileName;
    return { source: GEMINI, conversation, observed_at: timeOf(timestamp) };
  }

  private isNew(id: string): boolean {
    if (this.state.taken.includes(id)) return false;
    remember(this.state.taken, id, MAX_REMEMBERED);
    return true;
  }

  private message(record: JsonObject): EventDraft[] {
    const { state } = this;
    const [id, origin, text] = [textOf(record.id), this.origin(record), textIn(record.content)];
    state.cwd ??= statedFolder(record);
    if (!id || this.isRepeat(text, origin)) return [];
    // A subagent's "user" is the agent that gave the task.
    if (record.type === 'user') return state.isSubagent ? [] : this.userMessage(record, id, origin);
    if (record.type !== 'gemini') return [];
    const speaker = state.isSubagent ? 'subagent' : undefined;
    const turn = {
      id: nativeId(origin, id),
      role: 'assistant',
      text: text.trim(),
      speaker,
    } as const;
    return noteInExchange(state.trail, [
      ...(turn.text && this.isNew(id) ? turnDrafts(origin, turn) : []),
      ...objectsOf(record.toolCalls).flatMap((use) => this.toolCall(use, origin)),
    ]);
  }

  /** Compaction writes its summary, and then the messages that it keeps again, under new ids. */
  private isRepeat(text: string, { observed_at: time }: Origin): boolean {
    const now = tryParseTime(time) ?? 0;
    if (text.includes('<state_snapshot>') || text === SUMMARY_TAKEN) this.state.compactedAt = now;
    return now - (this.state.compactedAt ?? -Infinity) < REWRITE_MS;
  }

  private userMessage(record: JsonObject, id: string, origin: Origin): EventDraft[] {
    const { trail } = this.state;
    // For a slash command, `content` is the template and this what was typed.
    const prompt = geminiPrompt(textIn(record.displayContent ?? record.content));
    if (!prompt || !this.isNew(id)) return [];
    const ran = userCommandIn(prompt);
    if (!ran) {
      beginExchange(trail, { promptId: id });
      return noteInExchange(trail, promptDrafts(origin, prompt, { id: nativeId(origin, id) }));
    }
    const result = { failed: false, output: ran.output, outcome: 'untold' } as const;
    return this.calls.drafts(origin, id, this.calls.userCommand(ran.command), result);
  }

  private toolCall(use: JsonObject, message: Origin): EventDraft[] {
    const [id, name] = [textOf(use.id), textOf(use.name)];
    if (!id || !name || !ENDED.has(use.status) || !this.isNew(id)) return [];
    const { output, error } = objectOf(
      objectOf(objectsOf(use.result)[0]?.functionResponse).response,
    );
    const call = commonCall(this.calls, name, objectOf(use.args));
    const result = geminiResult(call, contentText(output ?? error), use.status !== 'success');
    if (REFUSED.test(textOf(error) ?? '')) result.outcome = 'denied';
    else if (use.status === 'cancelled') result.outcome = 'unknown';
    const origin = { ...message, observed_at: timeOf(use.timestamp) ?? message.observed_at };
    return this.calls.drafts(origin, id, call, result);
  }
}

export const geminiFormat: TranscriptFormat<State> = {
  name: GEMINI,
  recognises: ({ sessionId, projectHash }) => !!textOf(sessionId) && !!textOf(projectHash),
  reader: (context, state = { taken: [], trail: [] }) => new GeminiReader(context, state),
  cwdOf: (record, likely = []) =>
    statedFolder(record) ??
    (textOf(record.projectHash) && likely.find((folder) => sha256(folder) === record.projectHash)),
};
