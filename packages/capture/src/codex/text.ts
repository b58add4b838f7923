import { tagRemover } from '../text/clean.js';

const withoutInjected = tagRemover([
  'environment_context',
  'user_instructions',
  'turn_aborted',
  'subagent_notification',
  'user_shell_command',
  'hook_prompt',
]);
const INSTRUCTIONS = /^(?:# AGENTS\.md instructions|<skill>)/;
const EDITOR_CONTEXT = /^# (?:Context from my IDE setup|Files mentioned by the user):/;
const REQUEST_HEADING = '## My request for Codex:';

/** What the human typed, out of a message that the client sent in the human's name. */
export function promptText(text: string): string {
  const typed = withoutInjected(text).trim();
  if (INSTRUCTIONS.test(typed)) return '';
  const request = EDITOR_CONTEXT.test(typed) ? typed.indexOf(REQUEST_HEADING) : -1;
  return request < 0 ? typed : typed.slice(request + REQUEST_HEADING.length).trim();
}
