import type { EventDraft, JsonObject } from '@zaxy/eventloom';
import type { Origin } from '../events/origin.js';
import { addWaiting, takeWaiting, type Call, type CallResult } from '../events/tool-call.js';
import type { ToolCalls, WaitingCalls } from '../events/tool-call.js';
import { numberOf, objectOf, textOf } from '../input/values.js';
import { reportedChanges } from './patch.js';
import { argumentsOf, codexCall, codexResult, durationOf } from './tools.js';

const MAX_REMEMBERED = 32;

/** A command that outlived its call. The agent polls it with further calls. */
interface Running {
  process: string;
  callId: string;
  pollId?: string;
  output: string;
  isRecorded?: boolean;
}

export interface ActivityState {
  waiting: WaitingCalls;
  running: Running[];
  /** The latest calls to end: a rollout can report one end both as an output and as an event. */
  ended: string[];
}

function remember<T>(list: T[], item: T): void {
  if (list.push(item) > MAX_REMEMBERED) list.shift();
}

/** The tool calls of a rollout. */
export class Activity {
  constructor(
    private readonly calls: ToolCalls,
    private readonly state: ActivityState,
  ) {}

  read(type: string, item: JsonObject, origin: Origin): EventDraft[] {
    if (type === 'task_complete' || type === 'turn_aborted') return this.unfinished(origin);
    const id = textOf(item.call_id) ?? textOf(item.id);
    if (!id) return [];
    const hasFailed = item.success === false || /failed|declined/i.test(textOf(item.status) ?? '');
    switch (type) {
      case 'function_call':
      case 'custom_tool_call':
      case 'local_shell_call':
        this.begin(id, item);
        return [];
      case 'function_call_output':
      case 'custom_tool_call_output':
        return this.output(id, item, origin);
      case 'exec_command_end':
      case 'CommandExecution': {
        if (numberOf(item.exit_code) === undefined) return [];
        const call = codexCall(this.calls, 'shell', item);
        const wasDeclined = item.status === 'declined';
        return this.end(origin, id, call, wasDeclined ? undefined : codexResult(item));
      }
      case 'patch_apply_end':
      case 'FileChange': {
        const call = this.calls.edits('apply_patch', reportedChanges(item.changes));
        return this.end(origin, id, call, { failed: hasFailed, output: textOf(item.stderr) ?? '' });
      }
      case 'mcp_tool_call_end':
      case 'McpToolCall':
        return this.mcpCall(origin, id, item, hasFailed);
      default:
        return [];
    }
  }

  private begin(id: string, item: JsonObject): void {
    const namespace = textOf(item.namespace)?.replace(/(?:__)?$/, '__') ?? '';
    const name = (namespace.startsWith('mcp__') ? namespace : '') + (textOf(item.name) ?? 'shell');
    const input = argumentsOf(item.arguments ?? item.input ?? item.action);
    const polled = this.state.running.find(({ process }) => Number(process) === input.session_id);
    if (name === 'write_stdin' && polled) polled.pollId = id;
    else addWaiting(this.state.waiting, id, codexCall(this.calls, name, input));
  }

  private output(id: string, item: JsonObject, origin: Origin): EventDraft[] {
    const { running, waiting } = this.state;
    const at = running.findIndex(({ pollId }) => pollId === id);
    const earlier = at < 0 ? undefined : running.splice(at, 1)[0];
    const callId = earlier?.callId ?? id;
    const call = takeWaiting(waiting, callId);
    const result = codexResult(item.output);
    if (!call || !result) return [];
    if (earlier) {
      result.output = `${earlier.output}\n${result.output}`;
      result.durationMs = undefined;
    }
    if (result.process === undefined) return this.end(origin, callId, call, result);
    addWaiting(waiting, callId, call);
    const output = this.calls.output(call, result.output);
    remember(running, { ...earlier, process: result.process, callId, output });
    return [];
  }

  /** A server, or a test that hangs, may never end. What it printed is kept when the turn ends. */
  private unfinished(origin: Origin): EventDraft[] {
    return this.state.running.flatMap((running) => {
      const { callId, output, isRecorded } = running;
      const call = this.state.waiting.find(([id]) => id === callId)?.[1];
      if (isRecorded) return [];
      running.isRecorded = true;
      const result = { failed: false, status: 'running', output };
      const started = this.calls.withoutOutcome('shell', call);
      return this.calls.drafts(origin, `${callId}#running`, started, result);
    });
  }

  private mcpCall(origin: Origin, id: string, item: JsonObject, hasFailed: boolean): EventDraft[] {
    const { server, tool, arguments: input } = objectOf(item.invocation ?? item);
    const name = `mcp__${textOf(server) ?? ''}__${textOf(tool) ?? ''}`;
    const { Ok, Err } = objectOf(item.result);
    const error = textOf(Err) ?? textOf(objectOf(item.error).message);
    const result = codexResult(error ?? Ok ?? item.result);
    return this.end(origin, id, this.calls.tool(name, argumentsOf(input)), {
      failed: hasFailed || error !== undefined || result?.failed === true,
      output: result?.output ?? '',
      durationMs: durationOf(item.duration),
    });
  }

  /** `reported` stands in when the call itself is not in the file. */
  private end(
    origin: Origin,
    id: string,
    reported: Call | undefined,
    result: CallResult | undefined,
  ): EventDraft[] {
    const call = takeWaiting(this.state.waiting, id) ?? reported;
    if (!result || this.state.ended.includes(id)) return [];
    remember(this.state.ended, id);
    const isKnown = call?.kind !== 'command' || result.failed || result.exitCode !== undefined;
    if (isKnown) return this.calls.drafts(origin, id, call, result);
    const unknown = { ...result, status: 'unknown' };
    return this.calls.drafts(origin, id, this.calls.withoutOutcome('shell', call), unknown);
  }
}
