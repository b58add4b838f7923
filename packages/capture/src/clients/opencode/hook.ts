import { objectOf } from '../../input/values.js';
import { commonCall } from '../common/tools.js';
import type { HookDialect } from '../dialect.js';
import { OPENCODE } from './transcript.js';
import { opencodePrompt, opencodeResult } from './words.js';

export const opencodeHooks: HookDialect = {
  source: OPENCODE,
  reply: (context) => context,
  promptIn: opencodePrompt,
  toolDrafts({ id, name, payload, calls, origin }) {
    const call = commonCall(calls, name, objectOf(payload.tool_input));
    const result = opencodeResult(call, objectOf(payload.tool_response));
    return { drafts: calls.drafts(origin, id, call, result) };
  },
};
