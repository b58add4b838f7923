import { isObject, type EventDraft, type JsonObject } from '@zaxy/eventloom';
import type { ReadContext, RecordReader, TranscriptFormat } from '../../contract.js';
import { nativeId, type Origin } from '../../events/origin.js';
import type { Place } from '../../events/project.js';
import { addWaiting, takeWaiting, ToolCalls, type WaitingCalls } from '../../events/tool-call.js';
import { promptDrafts, turnDrafts } from '../../events/turn.js';
import { contentText, numberOf, objectOf, textOf, timeOf } from '../../input/values.js';
import { argumentsIn, commonCall } from '../common/tools.js';
import { copilotResult } from './result.js';

export const COPILOT = 'copilot-cli';

export interface State extends Place {
  conversation?: string;
  branch?: string;
  waiting: WaitingCalls;
}

function contextIn({ type, data }: JsonObject): JsonObject {
  if (type === 'session.context_changed') return objectOf(data);
  return type === 'session.start' || type === 'session.resume'
    ? objectOf(objectOf(data).context)
    : {};
}

class CopilotReader implements RecordReader {
  private readonly calls: ToolCalls;

  constructor(
    private readonly context: ReadContext,
    readonly state: State,
  ) {
    this.calls = new ToolCalls(context.project, state);
  }

  read(record: JsonObject): EventDraft[] {
    const { state } = this;
    const [data, { cwd, branch }] = [objectOf(record.data), contextIn(record)];
    if (record.type === 'session.start') state.conversation = textOf(data.sessionId);
    state.cwd = textOf(cwd) ?? state.cwd;
    state.root ??= state.cwd;
    state.branch = textOf(branch) ?? state.branch;
    const origin: Origin = {
      source: COPILOT,
      conversation: state.conversation ?? this.context.fileName,
      observed_at: timeOf(record.timestamp),
      git_branch: state.branch,
    };
    const callId = textOf(data.toolCallId) ?? '';
    if (record.type === 'tool.execution_complete') return this.result(callId, data, origin);
    if (record.type === 'tool.execution_start') {
      const name = textOf(data.toolName) ?? 'unknown';
      addWaiting(state.waiting, callId, commonCall(this.calls, name, argumentsIn(data.arguments)));
    }

    // A subagent's answer is in the result of the call that started it.
    const ownId = (record.agentId ?? data.parentToolCallId) ? undefined : textOf(record.id);
    if (!ownId) return [];
    const [id, text] = [nativeId(origin, ownId), contentText(data.content).trim()];
    if (record.type === 'assistant.message')
      return turnDrafts(origin, { id, role: 'assistant', text });
    const isTyped = (data.source ?? 'user') === 'user' && !data.isAutopilotContinuation;
    return record.type === 'user.message' && isTyped ? promptDrafts(origin, text, { id }) : [];
  }

  private result(id: string, data: JsonObject, origin: Origin): EventDraft[] {
    const call = takeWaiting(this.state.waiting, id);
    const { code, message } = objectOf(data.error);
    const text = contentText(objectOf(data.result).content ?? message);
    const result = copilotResult(call, text, data.success === false);
    const exitCode = numberOf(objectOf(data.shellExecution).exitCode);
    if (exitCode !== undefined) Object.assign(result, { exitCode, outcome: undefined });
    if (code === 'denied' || code === 'rejected') result.outcome = 'denied';
    return this.calls.drafts(origin, id, call, result);
  }
}

export const copilotFormat: TranscriptFormat<State> = {
  name: COPILOT,
  recognises: ({ type, data }) => type === 'session.start' && isObject(data),
  reader: (context, state = { waiting: [] }) => new CopilotReader(context, state),
  cwdOf: (record) => textOf(contextIn(record).cwd),
};
