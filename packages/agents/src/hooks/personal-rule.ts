import { personalOf, personalRuleNote } from '@zaxy/capture/internal';
import { toZaxyError, type EventDraft } from '@zaxy/eventloom';
import { Settings } from '@zaxy/workspace';
import { openHookLog, recordFromHook } from './record.js';

const NOT_STORED =
  'Zaxy could not store this personal rule, so later conversations will not have it. Tell the user to run `zaxy doctor`.';

/** What the agent is told of a "Remember everywhere:" prompt that is left to the transcript. */
export function personalRuleToCome(drafts: readonly EventDraft[]): string {
  const [declared] = personalOf(drafts);
  return declared ? personalRuleNote(declared, true) : '';
}

/** Stores the rule of a "Remember everywhere:" prompt, and returns what to tell the agent. */
export async function recordPersonalRule(
  drafts: readonly EventDraft[],
  warn: (message: string) => void,
  fail: (error: unknown) => void,
): Promise<string> {
  const [declared] = personalOf(drafts);
  if (!declared) return '';
  try {
    if (declared.draft) {
      const settings = new Settings({ personal: true });
      await recordFromHook(settings, await openHookLog(settings, warn, fail), [declared.draft]);
    }
    return personalRuleNote(declared, false);
  } catch (error) {
    warn(toZaxyError(error).message);
    fail(error);
    return NOT_STORED;
  }
}
