import { maskSecrets, type EventDraft } from '@zaxy/eventloom';
import { clip } from '@zaxy/text';
import { wholeOf } from '../events/rule.js';

const QUOTED_CHARACTERS = 600;
const NEXT_STEP =
  'If the user meant more of it as a rule, record that with memory_append (rule.declared). Leave out what others wrote.';

/** What the agent is told of a "Remember:" prompt that did not become a rule as a whole. */
export function ruleNote(drafts: readonly EventDraft[]): string {
  if (!drafts.some(wholeOf)) return '';
  const rule = drafts.find(({ type }) => type === 'rule.declared')?.payload.rule;
  if (typeof rule !== 'string')
    return `Zaxy made no standing rule of this prompt, since pasted or quoted text follows "Remember:". ${NEXT_STEP}`;
  const quoted = JSON.stringify(clip(maskSecrets(rule), QUOTED_CHARACTERS));
  return `Zaxy made only this prompt's first paragraph a standing rule: ${quoted}. The rest is kept as an ordinary turn. ${NEXT_STEP}`;
}
