import { maskSecrets, type EventDraft } from '@zaxy/eventloom';
import { clip } from '@zaxy/text';
import { wholeOf, type PersonalTurn } from '../events/rule.js';

const QUOTED_CHARACTERS = 600;
const NEXT_STEP =
  'If the user meant more of it as a rule, record that with memory_append (rule.declared). Leave out what others wrote.';

const quoted = (rule: string): string => JSON.stringify(clip(maskSecrets(rule), QUOTED_CHARACTERS));

/** What the agent is told of a "Remember:" prompt that did not become a rule as a whole. */
export function ruleNote(drafts: readonly EventDraft[]): string {
  if (!drafts.some(wholeOf)) return '';
  const rule = drafts.find(({ type }) => type === 'rule.declared')?.payload.rule;
  if (typeof rule !== 'string')
    return `Zaxy made no standing rule of this prompt, since pasted or quoted text follows "Remember:". ${NEXT_STEP}`;
  return `Zaxy made only this prompt's first paragraph a standing rule: ${quoted(rule)}. The rest is kept as an ordinary turn. ${NEXT_STEP}`;
}

const NEXT_PERSONAL_STEP = NEXT_STEP.replace('rule.declared', 'rule.declared, global true');

/** The same for "Remember everywhere:". With `isToCome`, the transcript has yet to confirm the prompt. */
export function personalRuleNote(
  { draft, hasRest }: PersonalTurn['personal'],
  isToCome: boolean,
): string {
  const rule = draft?.payload.rule;
  if (typeof rule !== 'string')
    return `Zaxy made no personal rule of this prompt, since pasted or quoted text follows "Remember everywhere:". ${NEXT_PERSONAL_STEP}`;
  const act = isToCome ? 'If the user typed this prompt, Zaxy will store' : 'Zaxy stored';
  const rest = hasRest
    ? ` The rest of the prompt is kept as an ordinary turn. ${NEXT_PERSONAL_STEP}`
    : '';
  return `${act} a personal rule, for all of the user's projects: ${quoted(rule)}. Do not record it again.${rest}`;
}
