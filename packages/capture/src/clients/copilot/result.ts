import type { Call, CallResult } from '../../events/tool-call.js';
import { splitEnding } from '../common/tools.js';

const HOOK_GUIDANCE = /\n\n(?:Tool "[^"\n]{1,200}" \w+\. )?Additional guidance from \w+ hooks:\n/;
const ENDING = /\n?<(?:shellId: \S{1,80} completed|exited) with exit code (-?\d{1,10})>\s*$/;

/** The client calls a command that ran a success, whatever its exit status. */
export function copilotResult(call: Call | undefined, sent: string, failed: boolean): CallResult {
  const [text = ''] = sent.split(HOOK_GUIDANCE);
  if (call?.kind !== 'command' || failed) return { failed, output: text };
  const ended = splitEnding(text, ENDING);
  return { failed, ...ended, ...(ended.exitCode === undefined && { outcome: 'unknown' }) };
}
