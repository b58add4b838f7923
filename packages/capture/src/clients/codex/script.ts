import type { Json, JsonObject } from '@zaxy/eventloom';
import type { Call, ToolCalls } from '../../events/tool-call.js';
import { contentText, numberOf, textOf, tryParseObject } from '../../input/values.js';
import { patchChanges } from '../common/patch.js';
import type { CodexResult } from './tools.js';

// In code mode the model calls its tools from a script. Each call that ends has an event of its
// own, so the script is read only for what has none.

export interface Script {
  id: string;
  whole?: Call;
  command?: Call;
  patch?: Call;
  /** Whether an event has told of a call in it. */
  isReported?: boolean;
}

const HEADER = /^Script (\w+).*\n(?:Wall time.*\n)?(?:Output:\s*)?(?:Script error:\s*)?/;
const COMMAND = /\bcmd["']?\s*:\s*("(?:[^"\\\n]|\\.){1,30000}")/;
const PATCH_FAILURE = /^apply_patch (?:verification )?failed/m;
const ONLY_POLLS = /tools\.(?:write_stdin|update_plan)\b/;

/** `wait` gives the rest of a script's output. */
export function isScript(name: string, input: JsonObject): boolean {
  return name === 'wait' ? 'cell_id' in input : name === 'exec' && typeof input.input === 'string';
}

export function scriptOf(calls: ToolCalls, id: string, input: JsonObject): Script {
  const source = textOf(input.input) ?? '';
  const command = textOf(tryParseObject(`{"cmd":${COMMAND.exec(source)?.[1] ?? ''}}`)?.cmd);
  const changes = patchChanges(source.replaceAll('\\n', '\n'));
  const paths = changes.map(({ path, operation }) => ({ path, operation }));
  return {
    id,
    whole: calls.tool('exec', input),
    command: command === undefined ? undefined : calls.command(command),
    patch: calls.edits('apply_patch', paths),
    isReported: !source || ONLY_POLLS.test(source),
  };
}

/** No call when other events say it all. */
export function scriptResult(
  script: Script,
  value: Json | undefined,
): { call?: Call; result: CodexResult } {
  const text = contentText(value);
  const [header = '', status] = HEADER.exec(text) ?? [];
  const result = { failed: status === 'failed', output: text.slice(header.length) };
  if (result.failed)
    return { call: PATCH_FAILURE.test(result.output) ? script.patch : script.whole, result };
  const { session_id, exit_code, output } = tryParseObject(result.output) ?? {};
  const [process, exitCode] = [numberOf(session_id)?.toString(), numberOf(exit_code)];
  const ran = { failed: Boolean(exitCode), exitCode, output: textOf(output) ?? '' };
  if (process !== undefined && exitCode === undefined)
    return { call: script.command, result: { ...ran, process } };
  if (script.isReported || status === 'running') return { result };
  return exitCode === undefined
    ? { call: script.whole, result }
    : { call: script.command, result: ran };
}
