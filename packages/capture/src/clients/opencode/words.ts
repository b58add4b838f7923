import type { JsonObject } from '@zaxy/eventloom';
import { elementText } from '@zaxy/projection/internal';
import type { Call, CallResult } from '../../events/tool-call.js';
import { contentText, numberOf, objectOf } from '../../input/values.js';

const REFUSED = /^(?:Error: )?The user (?:rejected permission|has specified a rule)/;

/** `opencode run` puts its prompt in quotes. */
export function opencodePrompt(sent: string): string {
  const inner = /^"([^]+)"$/.exec(sent.trim())?.[1];
  return inner === undefined || /(?<!\\)"/.test(inner) ? sent : inner.replaceAll('\\"', '"');
}

/** The `state` of a tool's part, which is also what a plugin is given. */
export function opencodeResult(call: Call | undefined, state: JsonObject): CallResult {
  const { exit, exists, interrupted } = objectOf(state.metadata);
  if (state.status === 'error') {
    const output = contentText(state.error);
    const outcome = REFUSED.test(output) ? 'denied' : interrupted ? 'unknown' : undefined;
    return { failed: true, output, outcome };
  }
  const output = contentText(state.output);
  if (call?.kind === 'tool' && call.tool === 'Task')
    return { failed: false, output: elementText(output, 'task_result') ?? output };
  if (call?.kind !== 'command')
    return { failed: false, output, operation: exists === false ? 'created' : undefined };
  const exitCode = numberOf(exit);
  // One that timed out or was stopped has none.
  return {
    failed: false,
    output,
    exitCode,
    outcome: exitCode === undefined ? 'unknown' : undefined,
  };
}
