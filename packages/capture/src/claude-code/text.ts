import { tagRemover } from '../text/clean.js';

const withoutInjected = tagRemover([
  'system-reminder',
  'ide_opened_file',
  'ide_selection',
  'ide_diagnostics',
  'user-prompt-submit-hook',
  'session-start-hook',
]);
const CLIENT_NOTICE =
  /^(?:<(?:command-(?:name|message|args)|local-command-[a-z]+|bash-(?:input|stdout|stderr)|task-notification|teammate-message)[ >]|\[Request interrupted|Caveat: The messages below|\/[\w:-]+$)/;

/** What the human typed, out of a message that the client sent in the human's name. */
export function promptText(text: string): string {
  const typed = withoutInjected(text).trim();
  return CLIENT_NOTICE.test(typed) ? '' : typed;
}
