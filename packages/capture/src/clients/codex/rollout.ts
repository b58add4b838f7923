import { formatTime, isObject, maskSecrets, tryParseTime } from '@zaxy/eventloom';
import type { EventDraft, JsonObject } from '@zaxy/eventloom';
import { elementText } from '@zaxy/projection/internal';
import type { ReadContext, RecordReader, TranscriptFormat } from '../../contract.js';
import { idPart, nativeId, type Origin } from '../../events/origin.js';
import type { Place } from '../../events/project.js';
import { ToolCalls } from '../../events/tool-call.js';
import { beginExchange, noteInExchange, undoLast, type Exchange } from '../../events/trail.js';
import { promptDrafts, turnDrafts } from '../../events/turn.js';
import { contentText, numberOf, objectOf, textOf, timeOf } from '../../input/values.js';
import { cleanText } from '../../text/clean.js';
import { Activity, isUserShell, type ActivityState } from './activity.js';
import { codexResult } from './tools.js';

export const CODEX = 'codex';

const ENVELOPES = new Set(['session_meta', 'response_item', 'event_msg', 'turn_context']);
/** A fork writes its parent's history in one go. */
const REPLAY_MILLISECONDS = 1000;

/** What the client sends when the user approves a proposed plan. */
const APPROVAL = 'Implement the plan.';

interface Thread {
  id: string;
  /** When its header was written to this file. */
  writtenAt?: number;
  startedAt?: string;
  isSubagent: boolean;
  /** One that the client runs for itself, as to approve a call or to compact a history. */
  isInternal: boolean;
  isExec?: boolean;
  branch?: string;
  commit?: string;
}

export interface State extends Place, ActivityState {
  own?: Thread;
  /** The thread whose history a fork is replaying. */
  parent?: Thread;
  turn?: string;
  /** Messages so far in the turn, or in the thread where turns have no ids. */
  counts: { user: number; assistant: number; shell?: number };
  trail: Exchange[];
  /** During a review, the client writes the prompt. */
  isReviewing?: boolean;
  /** A command that the user ran was told as an event, and comes again as a message. */
  wasShellTold?: boolean;
  /** The latest plan that was proposed. */
  plan?: string;
}

/** Thread and turn ids are version 7 UUIDs, which begin with their time. */
function timeInId(id: string | undefined): number | undefined {
  const [, high, low] = /^(0[\da-f]{7})-([\da-f]{4})-7/.exec(id ?? '') ?? [];
  return high && low ? parseInt(high + low, 16) : undefined;
}

/** The oldest rollouts have no envelope: a header, then bare response items. */
function isBareHeader(record: JsonObject): boolean {
  return typeof record.id === 'string' && 'instructions' in record && !record.type && !record.role;
}

function cwdOf(record: JsonObject): string | undefined {
  if (record.type === 'session_meta' || record.type === 'turn_context') {
    return textOf(objectOf(record.payload).cwd);
  }
  const text = record.type === 'message' ? contentText(record.content) : '';
  if (!text.startsWith('<environment_context>')) return undefined;
  return /(?:<cwd>|Current working directory: )([^<\n]+)/.exec(text)?.[1];
}

class RolloutReader implements RecordReader {
  private readonly calls: ToolCalls;
  private readonly activity: Activity;

  constructor(
    private readonly context: ReadContext,
    readonly state: State,
  ) {
    this.calls = new ToolCalls(context.project, state);
    this.activity = new Activity(this.calls, state);
  }

  read(record: JsonObject): EventDraft[] {
    const drafts = this.state.own?.isInternal ? [] : this.drafts(record);
    return noteInExchange(this.state.trail, drafts);
  }

  private drafts(record: JsonObject): EventDraft[] {
    const { state } = this;
    state.cwd = cwdOf(record) ?? state.cwd;
    state.root ??= state.cwd;
    const isBare = !isObject(record.payload);
    const payload = objectOf(record.payload ?? record);
    if (record.type === 'session_meta' || isBareHeader(record)) {
      this.enterThread(payload, tryParseTime(record.timestamp));
      return [];
    }
    if (payload.type === 'task_started' || record.type === 'turn_context') {
      this.enterTurn(textOf(payload.turn_id));
    }
    if (state.parent && this.replayIsOver(record)) {
      state.parent = undefined;
      if (state.turn === undefined) state.counts = { user: 0, assistant: 0 };
    }

    const item = payload.type === 'item_completed' ? objectOf(payload.item) : payload;
    const type = textOf(item.type) ?? '';
    // In an envelope each message is there twice, and only the event is free of injected text.
    if (record.type === 'event_msg' || (isBare && type === 'message')) {
      const role = type === 'message' ? item.role : /^(user|agent)_?message$/i.exec(type)?.[1];
      if (typeof role === 'string') {
        this.enterTurn(textOf(payload.turn_id));
        return this.message(role.toLowerCase(), contentText(item.message ?? item.content), record);
      }
    }
    const origin = this.origin(record);
    if (type === 'thread_rolled_back')
      return undoLast(state.trail, numberOf(item.num_turns) ?? 0, origin);
    if (type === 'message')
      return item.role === 'user' ? this.userShell(contentText(item.content), origin) : [];
    if (/^(?:entered|exited)_?review_?mode$/i.test(type)) state.isReviewing = /^en/i.test(type);
    if (type === 'task_complete' || type === 'turn_aborted') state.isReviewing = false;
    if (type === 'Plan') state.plan = maskSecrets(cleanText(textOf(item.text) ?? ''));
    if (isUserShell(item) && 'exit_code' in item) state.wasShellTold = true;
    return this.activity.read(type, item, origin);
  }

  private userShell(text: string, origin: Origin): EventDraft[] {
    if (!text.startsWith('<user_shell_command>')) return [];
    const { counts, wasShellTold, turn } = this.state;
    this.state.wasShellTold = false;
    counts.shell = (counts.shell ?? 0) + 1;
    const call = this.calls.userCommand(elementText(text, 'command') ?? '');
    if (wasShellTold || !call) return [];
    const id = `${turn ?? origin.conversation ?? ''}#shell-${counts.shell}`;
    const result = codexResult(`${elementText(text, 'result') ?? ''}\n`);
    return this.calls.drafts(origin, id, call, result);
  }

  private enterThread(header: JsonObject, writtenAt: number | undefined): void {
    const { state } = this;
    const git = objectOf(header.git);
    const { subagent, internal } = objectOf(header.source);
    const role = textOf(objectOf(subagent).other) ?? textOf(subagent) ?? '';
    const thread: Thread = {
      id: textOf(header.id) ?? this.context.fileName,
      writtenAt,
      startedAt: timeOf(header.timestamp),
      isSubagent: subagent !== undefined,
      isInternal: internal !== undefined || /guardian|compact|memory/.test(role),
      isExec: header.source === 'exec' || header.originator === 'codex_exec',
      branch: textOf(git.branch),
      commit: textOf(git.commit_hash),
    };
    if (state.own && state.own.id !== thread.id) state.parent = thread;
    else state.own ??= thread;
  }

  private enterTurn(id: string | undefined): void {
    // Older turn ids are counters that start again when a thread is resumed.
    if (id === this.state.turn || !/^[\da-f-]{36}$/.test(id ?? '')) return;
    this.state.turn = id;
    this.state.counts = { user: 0, assistant: 0 };
  }

  private replayIsOver(record: JsonObject): boolean {
    const { own, turn } = this.state;
    const [turnBegan, forked] = [timeInId(turn), timeInId(own?.id)];
    if (turnBegan !== undefined && forked !== undefined) return turnBegan >= forked;
    const [written, opened] = [tryParseTime(record.timestamp), own?.writtenAt];
    return written === undefined || opened === undefined || written > opened + REPLAY_MILLISECONDS;
  }

  private origin(record: JsonObject): Origin {
    const { own, parent, turn } = this.state;
    const thread = parent ?? own;
    // A replayed record bears the time of the fork, not its own.
    const turnBegan = parent && timeInId(turn);
    const time = parent ? turnBegan && formatTime(turnBegan) : timeOf(record.timestamp);
    return {
      source: CODEX,
      conversation: thread?.id ?? this.context.fileName,
      observed_at: textOf(time) ?? thread?.startedAt,
      git_branch: thread?.branch,
      git_commit: thread?.commit,
      scripted_by: thread?.isExec ? 'exec' : undefined,
    };
  }

  /** Ids count within the turn, so a fork gives a replayed message the id that its parent did. */
  private message(author: string, text: string, record: JsonObject): EventDraft[] {
    if (!['user', 'agent', 'assistant'].includes(author)) return [];
    const { own, parent, turn, counts } = this.state;
    const role = author === 'user' ? 'user' : 'assistant';
    const origin = this.origin(record);
    const scope = turn ? nativeId(origin, turn) : `${CODEX}:${idPart(origin.conversation ?? '')}`;
    const id = `${scope}#${role}-${counts[role]++}`;
    const speaker = (parent ?? own)?.isSubagent ? 'subagent' : undefined;
    if (role === 'assistant') return turnDrafts(origin, { id, role, text: text.trim(), speaker });
    // A subagent's "user" is the agent that gave the task, and its call has that text.
    if (speaker) return [];
    const { trail, isReviewing, plan = '' } = this.state;
    beginExchange(trail, {});
    this.state.plan = undefined;
    if (isReviewing) return [];
    const approved = text.trim() === APPROVAL ? plan : '';
    return [
      ...promptDrafts(origin, text, { id }),
      ...turnDrafts(origin, { id: `${id}#plan`, role: 'assistant', form: 'plan', text: approved }),
    ];
  }
}

export const codexFormat: TranscriptFormat<State> = {
  name: CODEX,
  recognises: (record) =>
    (ENVELOPES.has(textOf(record.type) ?? '') && isObject(record.payload)) ||
    record.record_type === 'state' ||
    isBareHeader(record),
  reader(context, state) {
    const counts = { user: 0, assistant: 0 };
    return new RolloutReader(
      context,
      state ?? { waiting: [], running: [], ended: [], trail: [], counts },
    );
  },
  cwdOf,
};
