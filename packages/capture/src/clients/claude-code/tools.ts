import type { Json, JsonObject } from '@zaxy/eventloom';
import { backgroundTaskOf, elementText, neverRan } from '@zaxy/projection/internal';
import type { Call, CallResult, ToolCalls } from '../../events/tool-call.js';
import { contentText, objectOf, objectsOf, textOf } from '../../input/values.js';

const SHELL_TOOLS = new Set(['Bash', 'PowerShell']);
const EDIT_TOOLS = new Set(['Write', 'Edit', 'MultiEdit', 'NotebookEdit']);
const REFUSED = /^The user doesn't want to/;
const REASON = /(?:the user said|following reason for the rejection):\s*([^]*)/;
const REASON_END = /\n\nNote: The user's next message [^]*/;
/** The client's reading of exit status 1 from `grep`, `diff` and `test`. */
const ANSWERED_NO = /^(?:No matches found|Files differ|Condition is false)/;
const EXIT_CODE = /^(?:Error: )?Exit code (-?\d{1,10})\n?/;

export interface ClaudeResult extends CallResult {
  /** The id of the background task that a command became. */
  task?: string;
}

export function claudeCall(calls: ToolCalls, name: string, input: JsonObject): Call | undefined {
  const command = textOf(input.command);
  if (SHELL_TOOLS.has(name) && command) return calls.command(command);
  const path = textOf(input.file_path) ?? textOf(input.notebook_path);
  if (EDIT_TOOLS.has(name) && path) {
    const steps = name === 'MultiEdit' ? objectsOf(input.edits) : [input];
    const joined = (...keys: string[]): string =>
      steps.flatMap((step) => keys.flatMap((key) => textOf(step[key]) ?? [])).join('\n…\n');
    const added = joined('content', 'new_string', 'new_source');
    const removed = joined('old_string');
    return calls.edits(name, [{ path, operation: 'modified', added, removed }]);
  }
  return calls.tool(name, input);
}

function failure(text: string): CallResult {
  if (neverRan(text))
    return { failed: true, outcome: 'denied', output: REFUSED.test(text) ? '' : text };
  if (text.startsWith('[Request interrupted'))
    return { failed: true, outcome: 'unknown', output: '' };
  const code = EXIT_CODE.exec(text)?.[1];
  const exitCode = code === undefined ? undefined : Number(code);
  return { failed: true, exitCode, output: text.replace(EXIT_CODE, '') };
}

/** `details` is a hook's `tool_response` or a transcript's `toolUseResult`. */
export function claudeResult(
  text: string,
  failed: boolean,
  details: Json | undefined,
): ClaudeResult {
  if (failed) return failure(text);
  const { stdout, stderr, interrupted, type, answers, annotations, plan, ...rest } =
    objectOf(details);
  if (answers) return { failed, output: JSON.stringify({ answers, annotations }) };
  if (textOf(plan)) return { failed, output: `## Approved Plan:\n${contentText(plan)}` };
  const task = textOf(rest.backgroundTaskId) ?? backgroundTaskOf(text);
  const printed =
    typeof stdout === 'string' ? { output: stdout, stderr: textOf(stderr) } : { output: text };
  if (task || interrupted === true) return { failed, outcome: 'unknown', task, ...printed };
  if (ANSWERED_NO.test(textOf(rest.returnCodeInterpretation) ?? ''))
    return { failed, outcome: 'no_match', exitCode: 1, ...printed };
  const operation = type === 'create' ? 'created' : undefined;
  return { failed, operation, ...printed, ...(rest.status === 'async_launched' && { output: '' }) };
}

/** What the user typed when refusing a call. */
export function refusalReason(text: string): string {
  const reason = REFUSED.test(text) ? (REASON.exec(text)?.[1] ?? '') : '';
  return reason.startsWith('The user wants to clarify') ? '' : reason.replace(REASON_END, '');
}

/** The output of a command that the user ran with `!`. The client rarely gives its exit status. */
export function userShellResult(sent: string): CallResult | undefined {
  if (!/^<bash-(?:input|stdout|stderr)>/.test(sent)) return undefined;
  const [output, stderr] = [elementText(sent, 'bash-stdout'), elementText(sent, 'bash-stderr')];
  if (output === undefined && stderr === undefined) return undefined;
  const code = /^Exit code (\d{1,10})$/m.exec(stderr ?? '')?.[1];
  const result = { failed: false, output: output ?? '', stderr };
  if (code !== undefined) return { ...result, exitCode: Number(code) };
  return stderr || backgroundTaskOf(result.output) ? { ...result, outcome: 'untold' } : result;
}
