import { tagRemover } from '@zaxy/projection/internal';
import type { Call, CallResult } from '../../events/tool-call.js';
import { splitEnding } from '../common/tools.js';

const withoutHookContext = tagRemover(['hook_context']);
const UNTRUSTED = /^<untrusted_context>\n|\n<\/untrusted_context>$/g;
const REFERENCED_FILES = '--- Content from referenced files ---';
const CLIENT_TEXT = new RegExp(
  `^(?:${[
    '<session_context>|System: |Please continue\\.$|User has manually exited Plan Mode',
    "Here is (?:a summary of changes in )?the user's editor context",
  ].join('|')})`,
);
const USER_COMMAND =
  /^I ran the following shell command:\n```sh\n([^]*?)\n```\n\nThis produced the following result:\n```\n([^]*?)(?:\n```)?$/;

/** Before version 0.25 a result repeated the command, and named every field even if it was empty. */
const BEGINNING = /^(?:Command: [^]{0,8000}?\nDirectory: .*\n)?Output: (?:\(empty\))?/;
const ENDING =
  /(?:\nError: \(none\))?(?:\nExit Code: (?:(-?\d{1,10})|\(none\)))?(?:\n(?:Signal|Background PIDs|Process Group PGID): .*){1,3}$/;
const KILLED = /\nSignal: (?!\(none\))[^\n]*(?:\n[^\n]*){0,2}$/;

/** Empty for a message that the client wrote. */
export function geminiPrompt(sent: string): string {
  const [typed = ''] = withoutHookContext(sent).trim().split(REFERENCED_FILES);
  return CLIENT_TEXT.test(typed) ? '' : typed;
}

/** What the user ran with `!`, which the client tells the model in their name. */
export function userCommandIn(sent: string): { command: string; output: string } | undefined {
  const [, command, output = ''] = USER_COMMAND.exec(sent) ?? [];
  return command === undefined ? undefined : { command, output };
}

/** An exit status is only text, and is left out when it is 0. */
export function geminiResult(call: Call | undefined, sent: string, failed: boolean): CallResult {
  const text = withoutHookContext(sent).trim().replace(UNTRUSTED, '');
  if (call?.kind !== 'command')
    return {
      failed,
      output: text,
      ...(/^Successfully created/.test(text) && { operation: 'created' }),
    };
  const { output, exitCode } = splitEnding(text, ENDING);
  // It was cancelled, timed out or went on in the background.
  if (!failed && (output === text || KILLED.test(text.slice(-400))))
    return { failed, outcome: 'unknown', output: output.replace(BEGINNING, '') };
  return { failed, exitCode, output: output.replace(BEGINNING, '') };
}
