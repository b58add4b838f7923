import { isObject, type EventDraft, type JsonObject } from '@zaxy/eventloom';
import { elementText, readPrompt } from '@zaxy/projection/internal';
import type { ReadContext, RecordReader, TranscriptFormat } from '../../contract.js';
import { nativeId, type Origin } from '../../events/origin.js';
import type { Place } from '../../events/project.js';
import { remember } from '../../events/remember.js';
import { addWaiting, takeWaiting, ToolCalls, type WaitingCalls } from '../../events/tool-call.js';
import { noteInExchange } from '../../events/trail.js';
import { promptDrafts, reportDrafts, reportId, turnDrafts, type Turn } from '../../events/turn.js';
import { contentText, objectOf, objectsOf, textOf, timeOf } from '../../input/values.js';
import { Background, type BackgroundTask } from './background.js';
import { beginBranch, extendBranch, type Branch } from './branches.js';
import { scriptedBy } from './entrypoint.js';
import { Queue, type QueueState } from './queue.js';
import { claudeCall, claudeResult, refusalReason, userShellResult } from './tools.js';

export const CLAUDE_CODE = 'claude-code';

const MACHINE_ORIGIN = /task|agent|peer|channel|coordinator|hook|cron|system/;

export interface State extends Place, QueueState {
  waiting: WaitingCalls;
  tasks: BackgroundTask[];
  trail: Branch[];
  /** The latest reports to come by notification. */
  reports: string[];
  /** The command that the user ran with `!`, whose output is the next message. */
  shellId?: string;
}

/** In a sidechain the "user" is the agent that gave the task, and its call has that text. */
function isFromHuman(record: JsonObject): boolean {
  if (record.isSidechain || record.isMeta || record.isCompactSummary) return false;
  const { kind, senderTaskId } = objectOf(record.origin);
  return senderTaskId === undefined && !MACHINE_ORIGIN.test(textOf(kind) ?? '');
}

class ClaudeReader implements RecordReader {
  private readonly calls: ToolCalls;
  private readonly background: Background;
  private readonly queue: Queue;

  constructor(
    private readonly context: ReadContext,
    readonly state: State,
  ) {
    this.calls = new ToolCalls(context.project, state);
    this.background = new Background(this.calls, state.tasks);
    this.queue = new Queue(state);
  }

  read(record: JsonObject): EventDraft[] | string {
    this.state.cwd = textOf(record.cwd) ?? this.state.cwd;
    this.state.root ??= this.state.cwd;
    const isMessage = record.type === 'user' || record.type === 'assistant';
    if (isMessage && !textOf(record.uuid)) return 'the message has no uuid';
    const origin: Origin = {
      source: CLAUDE_CODE,
      conversation: textOf(record.sessionId) ?? this.context.fileName,
      observed_at: timeOf(record.timestamp),
      git_branch: textOf(record.gitBranch),
      scripted_by: scriptedBy(textOf(record.entrypoint)),
    };
    const { trail } = this.state;
    const { content } = objectOf(record.message);
    const isPrompt =
      record.type === 'user' &&
      isFromHuman(record) &&
      !objectsOf(content).some(({ type }) => type === 'tool_result') &&
      readPrompt(contentText(content)).kind !== 'notice';
    if (!isPrompt) extendBranch(trail, record);
    const undone = isPrompt ? beginBranch(trail, record, origin) : [];
    return noteInExchange(trail, [...undone, ...this.drafts(record, origin)]);
  }

  private drafts(record: JsonObject, origin: Origin): EventDraft[] {
    const attachment = objectOf(record.attachment);
    if (record.type === 'assistant') return this.reply(record, origin);
    if (record.type === 'queue-operation') return this.queueOperation(record, origin);
    if (record.subtype === 'turn_duration' || record.subtype === 'stop_hook_summary') {
      this.queue.expire('removed');
      return this.queue.flush();
    }
    if (record.isCompactSummary) this.queue.expire('dequeued');
    if (attachment.type === 'queued_command') {
      const isMeta = attachment.commandMode !== 'prompt' || attachment.isMeta === true;
      return this.message(
        { ...attachment, ...record, isMeta },
        contentText(attachment.prompt),
        origin,
        'queue',
      );
    }
    if (record.subtype === 'local_command')
      return this.message(record, contentText(record.content), origin);
    if (record.type !== 'user') return [];

    const { content } = objectOf(record.message);
    const results = objectsOf(content).filter(({ type }) => type === 'tool_result');
    const details = results.length === 1 ? objectOf(record.toolUseResult) : {};
    if (results.length > 0 && !record.isSidechain) this.queue.expire('removed');
    return [
      ...results.flatMap((result) => this.result(result, details, origin)),
      // Words beside a result were typed on allowing its call.
      ...this.message(
        record,
        contentText(
          results.length > 0 ? objectsOf(content).filter(({ type }) => type === 'text') : content,
        ),
        origin,
        results.length > 0 ? 'permission' : undefined,
      ),
    ];
  }

  private message(
    record: JsonObject,
    sent: string,
    origin: Origin,
    via?: Turn['via'],
  ): EventDraft[] {
    const uuid = textOf(record.uuid);
    if (!uuid || !sent) return [];
    const id = nativeId(origin, uuid);
    const { kind } = readPrompt(sent);
    if (kind === 'report' || !isFromHuman(record)) return this.notification(sent, id, origin);
    if (kind === 'notice')
      return [...this.notification(sent, id, origin), ...this.userShell(sent, uuid, origin)];
    const command = sent.startsWith('<command-') ? elementText(sent, 'command-name') : undefined;
    if (!this.queue.admits(sent, via !== undefined)) return [];
    if (command !== '/plan')
      return promptDrafts(origin, sent, { id, via: command ? 'command' : via });
    this.queue.hold(id, sent, origin, 'drafted');
    return [];
  }

  private notification(sent: string, id: string, origin: Origin): EventDraft[] {
    if (readPrompt(sent).kind !== 'report') return this.background.notified(sent, origin);
    const drafts = promptDrafts(origin, sent, { id });
    const report = String(drafts[0]?.payload.record_id);
    if (this.state.reports.includes(report)) return [];
    remember(this.state.reports, report);
    return drafts;
  }

  private queueOperation({ operation, content }: JsonObject, origin: Origin): EventDraft[] {
    const sent = contentText(content);
    if (operation !== 'enqueue') {
      this.queue.operate(operation, sent);
      return [];
    }
    const { conversation = '', observed_at = '' } = origin;
    const id = nativeId(origin, `${conversation}#queued-${observed_at}-${sent.length}`);
    this.queue.hold(id, sent, origin, 'queued');
    return this.notification(sent, id, origin);
  }

  private userShell(sent: string, uuid: string, origin: Origin): EventDraft[] {
    const { state } = this;
    if (sent.startsWith('<bash-input>')) {
      addWaiting(
        state.waiting,
        uuid,
        this.calls.userCommand(elementText(sent, 'bash-input') ?? ''),
      );
      state.shellId = uuid;
    }
    const result = userShellResult(sent);
    if (!result || !state.shellId) return [];
    return this.calls.drafts(
      origin,
      state.shellId,
      takeWaiting(state.waiting, state.shellId),
      result,
    );
  }

  private reply(record: JsonObject, origin: Origin): EventDraft[] {
    const { content, model, stop_reason: stop } = objectOf(record.message);
    const uses = objectsOf(content).filter(({ type }) => type === 'tool_use');
    for (const block of uses) {
      const [callId, name] = [textOf(block.id), textOf(block.name)];
      if (!callId || !name) continue;
      addWaiting(this.state.waiting, callId, claudeCall(this.calls, name, objectOf(block.input)));
    }
    if (record.isApiErrorMessage || model === '<synthetic>') return [];
    const speaker = record.isSidechain ? 'subagent' : undefined;
    const goesOn = uses.length > 0 || stop === null || stop === 'tool_use';
    if (!goesOn && !speaker) this.queue.expire('removed');
    const id = nativeId(origin, textOf(record.uuid) ?? '');
    const [text, agent] = [contentText(content).trim(), textOf(record.agentId)];
    if (speaker && agent && stop === 'end_turn')
      return reportDrafts(origin, { id: reportId(origin, agent, text), text, replaces: id });
    return [
      ...(speaker ? [] : this.queue.flush()),
      ...turnDrafts(origin, { id, role: 'assistant', text, speaker }),
    ];
  }

  /** A result whose call is not in the file is left out: it may show an ignored file. */
  private result(block: JsonObject, details: JsonObject, origin: Origin): EventDraft[] {
    const id = textOf(block.tool_use_id) ?? '';
    const call = takeWaiting(this.state.waiting, id);
    const text = contentText(block.content);
    const result = claudeResult(text, block.is_error === true, details);
    if (call?.kind === 'command' && result.task)
      this.background.begin(result.task, id, call, result.output);
    const reason = result.outcome === 'denied' ? readPrompt(refusalReason(text)).text : '';
    // A server's error could be worded as a refusal.
    const isDoubtful = !call || (call.kind === 'tool' && call.tool.startsWith('mcp__'));
    const refusal = { id: `${nativeId(origin, id)}#reason`, text: reason, isDoubtful };
    return [
      ...(this.background.fetched(id, call, text, origin) ??
        this.calls.drafts(origin, id, call, result)),
      ...turnDrafts(origin, { ...refusal, role: 'user', via: 'permission' }),
    ];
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
  reader: (
    context,
    state = { waiting: [], tasks: [], trail: [], held: [], early: [], reports: [] },
  ) => new ClaudeReader(context, state),
  cwdOf: (record) => textOf(record.cwd),
};
