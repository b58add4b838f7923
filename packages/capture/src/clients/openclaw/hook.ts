import { objectOf } from '../../input/values.js';
import type { HookDialect } from '../dialect.js';
import { openclawCall, openclawResult } from './tools.js';
import { OPENCLAW } from './transcript.js';

export const openclawHooks: HookDialect = {
  source: OPENCLAW,
  reply: (context) => context,
  toolDrafts({ id, name, payload, calls, origin }) {
    const call = openclawCall(calls, name, objectOf(payload.tool_input));
    return {
      drafts: calls.drafts(origin, id, call, openclawResult(call, objectOf(payload.tool_response))),
    };
  },
};
