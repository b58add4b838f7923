import { objectOf } from '../../input/values.js';
import { commonCall } from '../common/tools.js';
import type { HookDialect } from '../dialect.js';
import { PI } from './transcript.js';
import { piPrompt, piResult } from './words.js';

export const piHooks: HookDialect = {
  source: PI,
  reply: (context) => context,
  promptIn: piPrompt,
  toolDrafts({ id, name, payload, calls, origin }) {
    const call = commonCall(calls, name, objectOf(payload.tool_input));
    return {
      drafts: calls.drafts(origin, id, call, piResult(call, objectOf(payload.tool_response))),
    };
  },
};
