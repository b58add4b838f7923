import type { JsonObject } from '@zaxy/eventloom';
import type { Call, CallResult } from '../../events/tool-call.js';
import { objectOf } from '../../input/values.js';
import type { HookDialect } from '../dialect.js';
import { commonCall } from './tools.js';

interface PluginClient extends Pick<HookDialect, 'source' | 'promptIn'> {
  /** Default: `commonCall`. */
  callOf?: typeof commonCall;
  resultOf: (call: Call | undefined, response: JsonObject) => CallResult;
}

/** For a client whose hooks are Zaxy's own plugin, which sends each call's id and reads plain text. */
export function pluginDialect({
  callOf = commonCall,
  resultOf,
  ...own
}: PluginClient): HookDialect {
  return {
    ...own,
    reply: (context) => context,
    toolDrafts({ id, name, payload, calls, origin }) {
      const call = callOf(calls, name, objectOf(payload.tool_input));
      const result = resultOf(call, objectOf(payload.tool_response));
      return { drafts: calls.drafts(origin, id, call, result) };
    },
  };
}
