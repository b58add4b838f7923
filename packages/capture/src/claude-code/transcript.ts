import { isObject, type EventDraft, type JsonObject } from '@zaxy/eventloom';
import type { ReadContext, RecordReader, TranscriptFormat } from '../contract.js';
import { nativeId, type Origin } from '../events/origin.js';
import type { Place } from '../events/project.js';
import { addWaiting, takeWaiting, ToolCalls, type WaitingCalls } from '../events/tool-call.js';
import { turnDrafts } from '../events/turn.js';
import { contentText, objectOf, objectsOf, textOf, timeOf } from '../input/values.js';
import { promptText } from './text.js';
import { claudeCall, claudeResult } from './tools.js';

export const CLAUDE_CODE = 'claude-code';

const MACHINE_ORIGIN = /task|agent|peer|channel|coordinator|hook|cron|system/;

interface State extends Place {
  waiting: WaitingCalls;
}

/** In a sidechain the "user" is the agent that gave the task, and its call has that text. */
function isFromHuman(record: JsonObject): boolean {
  if (record.isSidechain || record.isMeta || record.isCompactSummary) return false;
  const { kind, senderTaskId } = objectOf(record.origin);
  return senderTaskId === undefined && !MACHINE_ORIGIN.test(textOf(kind) ?? '');
}

class ClaudeReader implements RecordReader {
  private readonly calls: ToolCalls;

  constructor(
    private readonly context: ReadContext,
    readonly state: State,
  ) {
    this.calls = new ToolCalls(context.project, state);
  }

  read(record: JsonObject): EventDraft[] | string {
    this.state.cwd = textOf(record.cwd) ?? this.state.cwd;
    this.state.root ??= this.state.cwd;
    const attachment = objectOf(record.attachment);
    const isQueued = attachment.type === 'queued_command' && attachment.commandMode === 'prompt';
    if (record.type !== 'user' && record.type !== 'assistant' && !isQueued) return [];

    const uuid = textOf(record.uuid);
    if (!uuid) return 'the message has no uuid';
    const origin: Origin = {
      source: CLAUDE_CODE,
      conversation: textOf(record.sessionId) ?? this.context.fileName,
      observed_at: timeOf(record.timestamp),
      git_branch: textOf(record.gitBranch),
    };
    const id = nativeId(origin, uuid);
    if (record.type === 'assistant') return this.reply(record, origin, id);

    const content = isQueued ? attachment.prompt : objectOf(record.message).content;
    const results = objectsOf(content).filter(({ type }) => type === 'tool_result');
    if (results.length > 0) {
      const details = results.length === 1 ? objectOf(record.toolUseResult) : {};
      return results.flatMap((result) => this.result(result, details, origin));
    }
    if (!isFromHuman({ ...attachment, ...record })) return [];
    return turnDrafts(origin, { id, role: 'user', text: promptText(contentText(content)) });
  }

  private reply(record: JsonObject, origin: Origin, id: string): EventDraft[] {
    const { content, model } = objectOf(record.message);
    for (const block of objectsOf(content)) {
      const [callId, name] = [textOf(block.id), textOf(block.name)];
      if (block.type !== 'tool_use' || !callId || !name) continue;
      addWaiting(this.state.waiting, callId, claudeCall(this.calls, name, objectOf(block.input)));
    }
    if (record.isApiErrorMessage || model === '<synthetic>') return [];
    const speaker = record.isSidechain ? 'subagent' : undefined;
    const text = contentText(content).trim();
    return turnDrafts(origin, { id, role: 'assistant', text, speaker });
  }

  /** A result whose call is not in the file is left out: it may show an ignored file. */
  private result(block: JsonObject, details: JsonObject, origin: Origin): EventDraft[] {
    const id = textOf(block.tool_use_id) ?? '';
    const call = takeWaiting(this.state.waiting, id);
    const result = claudeResult(contentText(block.content), block.is_error === true, details);
    return result ? this.calls.drafts(origin, id, call, result) : [];
  }
}

export const claudeCodeFormat: TranscriptFormat<State> = {
  name: CLAUDE_CODE,
  recognises: (record) =>
    typeof record.type === 'string' &&
    record.role === undefined &&
    (typeof (record.sessionId ?? record.leafUuid) === 'string' ||
      record.type === 'file-history-snapshot' ||
      (typeof record.uuid === 'string' && isObject(record.message))),
  reader: (context, state = { waiting: [] }) => new ClaudeReader(context, state),
  cwdOf: (record) => textOf(record.cwd),
};
