import type { JsonObject } from '@zaxy/eventloom';
import type { Call, ToolCalls } from '../../events/tool-call.js';
import { commonCall } from '../common/tools.js';

/** These find or wrap another tool, whose call is told as well. */
const WRAPPER = /^tool_(?:call|describe|search_code)$/;

export function openclawCall(calls: ToolCalls, name: string, input: JsonObject): Call | undefined {
  return WRAPPER.test(name) ? undefined : commonCall(calls, name, input);
}
