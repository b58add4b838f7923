import type { Json, JsonObject } from '@zaxy/eventloom';
import type { Call, CallResult, ToolCalls } from '../events/tool-call.js';
import { objectOf, objectsOf, textOf } from '../input/values.js';

const SHELL_TOOLS = new Set(['Bash', 'PowerShell']);
const EDIT_TOOLS = new Set(['Write', 'Edit', 'MultiEdit', 'NotebookEdit']);
/** The client's own bookkeeping: these repeat a plan at every step, or load instructions. */
const UNSTORED_TOOLS = new Set(['TodoWrite', 'TodoRead', 'ToolSearch']);
const NEVER_RAN = /^(?:The user doesn't want to|\[Request interrupted|Permission to use \w+ )/;
const EXIT_CODE = /^(?:Error: )?Exit code (-?\d{1,10})\n?/;

export function claudeCall(calls: ToolCalls, name: string, input: JsonObject): Call | undefined {
  const command = textOf(input.command);
  if (SHELL_TOOLS.has(name) && command) {
    // A background command's result says only that it started, not how it ended.
    const call = calls.command(command);
    return input.run_in_background === true ? calls.withoutOutcome(name, call) : call;
  }
  const path = textOf(input.file_path) ?? textOf(input.notebook_path);
  if (EDIT_TOOLS.has(name) && path) {
    const steps = name === 'MultiEdit' ? objectsOf(input.edits) : [input];
    const joined = (...keys: string[]): string =>
      steps.flatMap((step) => keys.flatMap((key) => textOf(step[key]) ?? [])).join('\n…\n');
    const added = joined('content', 'new_string', 'new_source');
    const removed = joined('old_string');
    return calls.edits(name, [{ path, operation: 'modified', added, removed }]);
  }
  return UNSTORED_TOOLS.has(name) ? undefined : calls.tool(name, input);
}

/** `details` is a hook's `tool_response` or a transcript's `toolUseResult`. Undefined if denied. */
export function claudeResult(
  text: string,
  failed: boolean,
  details: Json | undefined,
): CallResult | undefined {
  if (failed) {
    if (NEVER_RAN.test(text)) return undefined;
    const code = EXIT_CODE.exec(text)?.[1];
    const exitCode = code === undefined ? undefined : Number(code);
    return { failed, exitCode, output: text.replace(EXIT_CODE, '') };
  }
  const { stdout, stderr, interrupted, type } = objectOf(details);
  if (typeof stdout === 'string') {
    return { failed: interrupted === true, output: stdout, stderr: textOf(stderr) };
  }
  return { failed, output: text, operation: type === 'create' ? 'created' : undefined };
}
