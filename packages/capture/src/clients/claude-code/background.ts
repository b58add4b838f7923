import type { EventDraft } from '@zaxy/eventloom';
import { elementText, toolKindOf } from '@zaxy/projection/internal';
import type { Origin } from '../../events/origin.js';
import { remember } from '../../events/remember.js';
import type { Call, CallResult, ToolCalls } from '../../events/tool-call.js';
import { textOf } from '../../input/values.js';

/** A command that went to the background. */
export interface BackgroundTask {
  task: string;
  callId: string;
  call: Call;
  /** What it had printed by then. */
  output: string;
  isNotified?: boolean;
}

const NOTIFIED_CODE = /exit code (-?\d{1,10})\W*$/;

function ending(status: string | undefined, code: string | undefined, output: string): CallResult {
  const exitCode = code === undefined || !/^-?\d+$/.test(code) ? undefined : Number(code);
  const hasEnded = status === 'completed' || status === 'failed';
  return {
    failed: status === 'failed',
    exitCode,
    output,
    outcome: hasEnded ? undefined : 'unknown',
  };
}

/** Whether the call fetched the output of a background command that is over. */
export function endedCommandIn(call: Call | undefined, result: string): boolean {
  if (call?.kind !== 'tool' || toolKindOf(call.tool) !== 'task-output') return false;
  const isCommand = (elementText(result, 'task_type') ?? 'local_bash') === 'local_bash';
  return isCommand && /^(?:completed|failed)$/.test(elementText(result, 'status') ?? '');
}

/** Joins a background command to the news of its end, which replaces its first record. */
export class Background {
  constructor(
    private readonly calls: ToolCalls,
    private readonly tasks: BackgroundTask[],
  ) {}

  begin(task: string, callId: string, call: Call, output: string): void {
    remember(this.tasks, { task, callId, call, output: this.calls.output(call, output) });
  }

  notified(text: string, origin: Origin): EventDraft[] {
    const id = text.includes('<task-notification>') && elementText(text, 'task-id');
    const task = this.tasks.find((each) => each.task === id);
    if (!task || task.isNotified) return [];
    const code = NOTIFIED_CODE.exec(elementText(text, 'summary') ?? '')?.[1];
    const result = ending(elementText(text, 'status'), code, task.output);
    // A notification has no output, and a pipe's success is only that of its last program.
    const isPiped = task.call.kind === 'command' && /[^|]\|[^|]/.test(task.call.command);
    if (result.outcome === 'unknown' || (isPiped && !result.failed)) return [];
    task.isNotified = true;
    const replaces = [task.callId];
    return this.calls.drafts(origin, `${task.callId}#ended`, task.call, { ...result, replaces });
  }

  /** Undefined unless the call fetched the end of a command that is known here. */
  fetched(
    id: string,
    call: Call | undefined,
    text: string,
    origin: Origin,
  ): EventDraft[] | undefined {
    if (call?.kind !== 'tool' || !endedCommandIn(call, text)) return undefined;
    const wanted = textOf(call.arguments.task_id ?? call.arguments.bash_id);
    const task = this.tasks.find((each) => each.task === wanted);
    if (!task) return undefined;
    task.isNotified = true;
    const result = ending(elementText(text, 'status'), elementText(text, 'exit_code'), text);
    const replaces = [task.callId, `${task.callId}#ended`, id];
    return this.calls.drafts(origin, `${task.callId}#output`, task.call, { ...result, replaces });
  }
}
