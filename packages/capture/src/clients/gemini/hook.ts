import { contentText, objectOf } from '../../input/values.js';
import { commonCall } from '../common/tools.js';
import type { HookDialect } from '../dialect.js';
import { GEMINI } from './transcript.js';
import { geminiPrompt, geminiResult } from './words.js';

const EVENTS = new Map([
  ['BeforeAgent', 'UserPromptSubmit'],
  ['AfterTool', 'PostToolUse'],
  ['AfterAgent', 'Stop'],
]);

export const geminiHooks: HookDialect = {
  source: GEMINI,
  eventOf: (name) => EVENTS.get(name),
  leansOnTranscript: true,
  // A hook gets a slash command's template as the prompt.
  leavesPromptsToTranscript: true,
  // It puts a start's text before the prompt, and on resuming drops a prompt that begins so.
  briefsAtPrompt: true,
  // It has no cap, and that first prompt takes the briefing and its own recall.
  sizeOf: (text) => text.length / 2,
  promptIn: geminiPrompt,
  toolDrafts({ id, name, payload, calls, origin }) {
    const { llmContent, error } = objectOf(payload.tool_response);
    const call = commonCall(calls, name, objectOf(payload.tool_input));
    const result = geminiResult(call, contentText(llmContent), !!error);
    return { drafts: [], fallbackDrafts: calls.drafts(origin, id, call, result) };
  },
};
