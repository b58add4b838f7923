import { objectOf } from '../../input/values.js';
import type { HookDialect } from '../dialect.js';
import { piResult } from '../pi/words.js';
import { openclawCall } from './tools.js';
import { OPENCLAW } from './transcript.js';

export const openclawHooks: HookDialect = {
  source: OPENCLAW,
  reply: (context) => context,
  toolDrafts({ id, name, payload, calls, origin }) {
    const call = openclawCall(calls, name, objectOf(payload.tool_input));
    return {
      drafts: calls.drafts(origin, id, call, piResult(call, objectOf(payload.tool_response))),
    };
  },
};
