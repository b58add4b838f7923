import { turnDrafts } from '../../events/turn.js';
import { textOf } from '../../input/values.js';
import type { HookDialect } from '../dialect.js';
import { CODEX } from './rollout.js';
import { argumentsOf, codexCall, codexResult } from './tools.js';

export const codexHooks: HookDialect = {
  source: CODEX,
  // Its cap is 2,500 tokens, at four bytes each.
  sizeOf: (text) => Buffer.byteLength(text),
  reportDrafts({ agent_id: agent, last_assistant_message: answer }, origin, id) {
    const text = textOf(answer)?.trim() ?? '';
    // A subagent has a rollout of its own, with which this is paired.
    return turnDrafts(
      { ...origin, conversation: textOf(agent) ?? origin.conversation },
      { id, role: 'assistant', speaker: 'subagent', text, provisional: true },
    );
  },
  toolDrafts({ id, name, payload, calls, origin }) {
    const call = codexCall(calls, name, argumentsOf(payload.tool_input));
    const result = codexResult(payload.tool_response);
    if (call?.kind !== 'command' || result.exitCode !== undefined || result.outcome === 'denied') {
      return { drafts: calls.drafts(origin, id, call, result) };
    }
    // Codex may give a hook a command's output without its exit status. The rollout has both,
    // and an event stored now under the same id would keep that one out.
    return {
      drafts: [],
      fallbackDrafts: calls.drafts(origin, id, call, { outcome: 'untold', ...result }),
    };
  },
};
