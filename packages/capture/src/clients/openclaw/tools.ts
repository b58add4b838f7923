import type { JsonObject } from '@zaxy/eventloom';
import type { Call, CallResult, ToolCalls } from '../../events/tool-call.js';
import { commonCall } from '../common/tools.js';
import { piResult } from '../pi/words.js';

/** These find or wrap another tool, whose call is told as well. */
const WRAPPER = /^tool_(?:call|describe|search_code)$/;

export function openclawCall(calls: ToolCalls, name: string, input: JsonObject): Call | undefined {
  return WRAPPER.test(name) ? undefined : commonCall(calls, name, input);
}

/** It gives the status of every command, unless the output was so long that it dropped the details. */
export function openclawResult(call: Call | undefined, message: JsonObject): CallResult {
  const result = piResult(call, message);
  const isUntold = call?.kind === 'command' && !result.failed && result.exitCode === undefined;
  return isUntold ? { outcome: 'untold', ...result } : result;
}
