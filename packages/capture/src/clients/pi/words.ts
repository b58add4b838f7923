import type { JsonObject } from '@zaxy/eventloom';
import { tagRemover } from '@zaxy/projection/internal';
import type { Call, CallResult } from '../../events/tool-call.js';
import { contentText, numberOf, objectOf } from '../../input/values.js';
import { MEMORY_TAG } from '../../text/clean.js';
import { splitEnding } from '../common/tools.js';

const withoutHints = tagRemover([MEMORY_TAG]);
/** `/skill:name words` becomes the skill's whole text, and then the words. */
const SKILL = /^<skill name="[^"\n]*" location="[^"\n]*">\n[^]*?\n<\/skill>\s*/;
const FILE_END = '</file>';
const ENDING = /\s{0,4}\(?Command exited with code (-?\d{1,10})\)?\s*$/;
const CUT_OFF = /(?:^|\n)Command (?:aborted|timed out after)[^\n]{0,200}\s*$/;

/** `pi @path words` puts the file before the words. It may hold the closing tag itself. */
export function piPrompt(sent: string): string {
  const [from, to] = [sent.indexOf('<file name="'), sent.lastIndexOf(FILE_END)];
  const text =
    from >= 0 && to > from ? sent.slice(0, from) + sent.slice(to + FILE_END.length) : sent;
  return text.replace(SKILL, '');
}

/** A `toolResult` message. OpenClaw, which is built on pi, adds a command's status in `details`. */
export function piResult(call: Call | undefined, message: JsonObject): CallResult {
  const failed = message.isError === true;
  const text = withoutHints(contentText(message.content)).trimEnd();
  const { status, exitCode, durationMs } = objectOf(message.details);
  if (call?.kind !== 'command') return { failed: failed || status === 'error', output: text };
  if (status === 'running' || status === 'approval-pending' || (failed && CUT_OFF.test(text)))
    return { failed, outcome: 'unknown', output: text };
  const stated = numberOf(exitCode);
  // The same words at the end of a command that passed are its own.
  const ended = failed || stated ? splitEnding(text, ENDING) : { output: text };
  return {
    failed: failed || status === 'failed',
    output: ended.output,
    exitCode: stated ?? ended.exitCode,
    durationMs: numberOf(durationMs),
  };
}
