import type { EventDraft, JsonObject } from '@zaxy/eventloom';
import type { Origin } from '../../events/origin.js';
import { remember } from '../../events/remember.js';
import { addWaiting, takeWaiting, type Call, type CallResult } from '../../events/tool-call.js';
import type { ToolCalls, WaitingCalls } from '../../events/tool-call.js';
import { numberOf, objectOf, textOf } from '../../input/values.js';
import { reportedChanges } from '../common/patch.js';
import { isScript, scriptOf, scriptResult, type Script } from './script.js';
import { argumentsOf, codexCall, codexResult, durationOf } from './tools.js';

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
  /** The script that code mode is running. */
  script?: Script;
}

const DECLINED: CallResult = { failed: true, outcome: 'denied', output: '' };

export function isUserShell({ source }: JsonObject): boolean {
  return /^user_?shell$/i.test(textOf(source) ?? '');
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
        return this.state.script?.id === id
          ? this.scriptOutput(this.state.script, item, origin)
          : this.output(id, item, origin);
      case 'exec_command_end':
      case 'CommandExecution': {
        const wasDeclined = item.status === 'declined';
        if (numberOf(item.exit_code) === undefined && !wasDeclined) return [];
        const call = codexCall(this.calls, 'shell', item);
        if (call?.kind === 'command' && isUserShell(item)) call.byUser = true;
        const result = wasDeclined ? DECLINED : codexResult(item);
        return this.end(origin, id, call, result, textOf(item.process_id));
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
    else if (isScript(name, input)) this.state.script = scriptOf(this.calls, id, input);
    else addWaiting(this.state.waiting, id, codexCall(this.calls, name, input));
  }

  private output(id: string, item: JsonObject, origin: Origin): EventDraft[] {
    const { running, waiting } = this.state;
    const earlier = running.find(({ pollId }) => pollId === id);
    const callId = earlier?.callId ?? id;
    const call = takeWaiting(waiting, callId);
    const result = codexResult(item.output);
    if (!call) return [];
    if (earlier) {
      result.output = `${earlier.output}\n${result.output}`;
      result.durationMs = undefined;
    }
    if (result.process === undefined) return this.end(origin, callId, call, result);
    addWaiting(waiting, callId, call);
    const output = this.calls.output(call, result.output);
    if (earlier) earlier.output = output;
    else remember(running, { process: result.process, callId, output });
    return [];
  }

  private scriptOutput(script: Script, item: JsonObject, origin: Origin): EventDraft[] {
    const { id } = script;
    const { call, result } = scriptResult(script, item.output);
    this.state.script = undefined;
    if (!call || result.process === undefined) return this.calls.drafts(origin, id, call, result);
    addWaiting(this.state.waiting, id, call);
    const output = this.calls.output(call, result.output);
    remember(this.state.running, { process: result.process, callId: id, output });
    return [];
  }

  /** A server, or a test that hangs, may never end. What it printed is kept when the turn ends. */
  private unfinished(origin: Origin): EventDraft[] {
    return this.state.running.flatMap((running) => {
      const { callId, output, isRecorded } = running;
      const call = this.state.waiting.find(([id]) => id === callId)?.[1];
      if (isRecorded) return [];
      running.isRecorded = true;
      const result = { failed: false, outcome: 'unknown', output } as const;
      return this.calls.drafts(origin, `${callId}#running`, call, result);
    });
  }

  private mcpCall(origin: Origin, id: string, item: JsonObject, hasFailed: boolean): EventDraft[] {
    const { server, tool, arguments: input } = objectOf(item.invocation ?? item);
    const name = `mcp__${textOf(server) ?? ''}__${textOf(tool) ?? ''}`;
    const { Ok, Err } = objectOf(item.result);
    const error = textOf(Err) ?? textOf(objectOf(item.error).message);
    const result = codexResult(error ?? Ok ?? item.result);
    return this.end(origin, id, this.calls.tool(name, argumentsOf(input)), {
      failed: hasFailed || error !== undefined || result.failed,
      output: result.output,
      durationMs: durationOf(item.duration),
    });
  }

  /** `reported` stands in when the call itself is not in the file. */
  private end(
    origin: Origin,
    id: string,
    reported: Call | undefined,
    result: CallResult,
    process?: string,
  ): EventDraft[] {
    const { waiting, running, ended, script } = this.state;
    if (script) script.isReported = true;
    // In code mode a command ends under another id than that of the script that began it.
    const at = running.findIndex((each) => each.callId === id || each.process === process);
    const [began] = at < 0 ? [] : running.splice(at, 1);
    if (began && began.callId !== id) takeWaiting(waiting, began.callId);
    const call = takeWaiting(waiting, id) ?? reported;
    if (ended.includes(id)) return [];
    remember(ended, id);
    return this.calls.drafts(origin, id, call, {
      ...(!result.failed && result.exitCode === undefined && { outcome: 'untold' }),
      ...result,
      replaces: began?.isRecorded ? [`${began.callId}#running`] : undefined,
    });
  }
}
