import { isObject, type EventDraft, type JsonObject } from '@zaxy/eventloom';
import { elementText } from '@zaxy/projection/internal';
import type { ReadContext, RecordReader, TranscriptFormat } from '../../contract.js';
import { nativeId, type Origin } from '../../events/origin.js';
import { ToolCalls } from '../../events/tool-call.js';
import { promptDrafts, turnDrafts } from '../../events/turn.js';
import { contentText, objectOf, objectsOf, textOf, timeOf } from '../../input/values.js';
import { argumentsIn, commonCall } from '../common/tools.js';

const CURSOR = 'cursor';

const FILE_NAMED_BY_ID = /(?:^|[/\\])([\da-f-]{36})\.jsonl$/;
const QUERY = /<user_query>([^]*)<\/user_query>/;
/** Stands for the model's reasoning. */
const HIDDEN = /^\[REDACTED\]$/gm;

export interface State {
  /** Records have no ids, so they are counted. */
  count: number;
  /** Of the latest prompt that had one. */
  time?: string;
}

/** Such as "Tuesday, Apr 7, 2026, 3:04 PM (UTC+2)". */
function statedTime(sent: string): string | undefined {
  const stated = elementText(sent, 'timestamp')?.slice(0, 80).replace(/[()]/g, '');
  return stated ? timeOf(Date.parse(stated)) : undefined;
}

/** A transcript has the calls of tools, and none of their results. */
class CursorReader implements RecordReader {
  private readonly calls: ToolCalls;

  constructor(
    private readonly context: ReadContext,
    readonly state: State,
  ) {
    this.calls = new ToolCalls(context.project, {});
  }

  skip(): void {
    this.state.count++;
  }

  read({ role, message }: JsonObject): EventDraft[] {
    const { state, context } = this;
    const { content } = objectOf(message);
    const [text, place] = [contentText(content), String(state.count++)];
    if (role === 'user') state.time = statedTime(text) ?? state.time;
    const origin: Origin = {
      source: CURSOR,
      conversation: FILE_NAMED_BY_ID.exec(context.fileName)?.[1] ?? context.fileName,
      observed_at: state.time ?? context.modifiedAt,
    };
    const id = nativeId(origin, place);
    const speaker = /(?:^|[/\\])subagents[/\\]/.test(context.fileName) ? 'subagent' : undefined;
    if (role === 'user') return speaker ? [] : this.prompt(text, id, origin);
    if (role !== 'assistant') return [];
    const uses = objectsOf(content).filter(({ type }) => type === 'tool_use');
    return [
      ...turnDrafts(origin, { id, role, text: text.replace(HIDDEN, '').trim(), speaker }),
      ...uses.flatMap((use, at) => this.toolCall(use, `${place}.${at}`, origin)),
    ];
  }

  /** Attached files come before the query, and may imitate its tags. */
  private prompt(sent: string, id: string, origin: Origin): EventDraft[] {
    const query = QUERY.exec(sent)?.[1];
    if (query === undefined) return sent.startsWith('<') ? [] : promptDrafts(origin, sent, { id });
    if (!query.includes('<user_query>')) return promptDrafts(origin, query, { id });
    const text = query.split('<user_query>').at(-1)?.trim() ?? '';
    return turnDrafts(origin, { id, role: 'user', text, isDoubtful: true });
  }

  private toolCall({ name, input }: JsonObject, id: string, origin: Origin): EventDraft[] {
    const call = commonCall(this.calls, textOf(name) ?? 'unknown', argumentsIn(input));
    // Without its result, a search or a read tells nothing.
    if (call?.kind !== 'command' && call?.kind !== 'edits') return [];
    return this.calls.drafts(origin, id, call, { failed: false, output: '', outcome: 'unknown' });
  }
}

export const cursorFormat: TranscriptFormat<State> = {
  name: CURSOR,
  recognises: ({ role, message, content }) =>
    typeof role === 'string' && isObject(message) && 'content' in message && content === undefined,
  reader: (context, state = { count: 0 }) => new CursorReader(context, state),
  cwdOf: () => undefined,
};
