import { contentText, objectOf, textOf } from '../../input/values.js';
import { argumentsIn, commonCall } from '../common/tools.js';
import type { HookDialect } from '../dialect.js';
import { copilotTranscript } from './folders.js';
import { copilotResult } from './result.js';
import { COPILOT } from './transcript.js';

/** The client goads the model with this. Only its transcript marks the message as its own. */
const AUTOPILOT = 'You have not yet marked the task as complete using the task_complete tool';

export const copilotHooks: HookDialect = {
  source: COPILOT,
  // It runs the hooks in a project's `.claude` folder too. Claude Code's payloads bear no time.
  claims: ({ timestamp, transcript_path: path }, setUpFor) =>
    setUpFor === 'claude' &&
    typeof timestamp === 'string' &&
    /^$|[/\\]session-state[/\\]/.test(textOf(path) ?? ''),
  // Its own event for a subagent's start does not fire for every kind.
  eventOf: (name, { agent_id: agent }) =>
    name === 'UserPromptSubmit' && agent ? 'SubagentStart' : undefined,
  promptIn: (sent) => (sent.includes(AUTOPILOT) ? '' : sent),
  leansOnTranscript: true,
  // Version 1.0.102 writes once it has had no event for 100 ms.
  writesAfterMs: 200,
  transcriptOf: copilotTranscript,
  reply: (additionalContext) => JSON.stringify({ additionalContext }),
  toolDrafts({ id, name, payload, calls, origin }) {
    const { result_type: type, text_result_for_llm: text } = objectOf(payload.tool_result);
    const call = commonCall(calls, name, argumentsIn(payload.tool_input));
    const failed = (type ?? 'success') !== 'success' || payload.error !== undefined;
    const result = copilotResult(call, contentText(text ?? payload.error), failed);
    return { drafts: [], fallbackDrafts: calls.drafts(origin, id, call, result) };
  },
};
