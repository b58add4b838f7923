import type { EventDraft } from '@zaxy/eventloom';

/** A message that begins with "Remember:". */
export interface Declaration {
  /** Its first paragraph, up to anything pasted or quoted. Empty when it begins with that. */
  rule: string;
  /** What follows the rule. */
  rest: string;
  /** Both, as they were written. */
  whole: string;
}

/** An event of a "Remember:" message that is not a rule from end to end. */
export interface PartDraft extends EventDraft {
  /** The one rule that release 0.1 made of the message. A log that has that needs none of its parts. */
  whole: EventDraft;
}

/** The turn of a "Remember everywhere:" message. In its project it is a turn like any other. */
export interface PersonalTurn extends EventDraft {
  /** `draft` is for personal memory. There is none when the message begins with a paste. */
  personal: { draft: EventDraft | undefined; hasRest: boolean };
}

const PREFIX = /^\s*remember[:：]\s*(?=\S)/i;

const LINE_END = '(?:\\r\\n|\\r(?!\\n)|[\\n\\v\\f\\u0085\\u2028])';
const INDENT = '(?:[^\\S\\r\\n\\v\\f\\u2028]|[\\u200b-\\u200d\\u2060])*';
const QUOTATION = '```(?!.*```)|~~~|"""|\'\'\'|>(?![=\\d])';
const DIVIDER = '---|===|___|\\*\\*\\*(?!\\w)|#{1,6} ';
/** What Claude Code and Codex put around a paste, or in its place. */
const PASTE = '<pasted[_-]|\\[Pasted (?:text|content)\\b';
/** A fence that opens at the end of a line. One that closes on its line is inline code. */
const LATE_FENCE = '(?<=[\\s:])```[\\w-]* ?(?=[\\r\\n])';
const PARAGRAPH_END = new RegExp(
  [
    `^(?:${QUOTATION})`,
    `${LINE_END}${INDENT}(?:${LINE_END}|${QUOTATION}|${DIVIDER})`,
    '\\u2029',
    LATE_FENCE,
    PASTE,
  ].join('|'),
  'i',
);

/** People paste pages below a rule, and a page must not become a standing order. */
export function readDeclaration(message: string, prefix = PREFIX): Declaration | undefined {
  if (!prefix.test(message)) return undefined;
  const whole = message.replace(prefix, '').trim();
  const end = PARAGRAPH_END.exec(whole)?.index ?? whole.length;
  return { rule: whole.slice(0, end).trim(), rest: whole.slice(end).trim(), whole };
}

export function wholeOf(draft: EventDraft): EventDraft | undefined {
  return (draft as Partial<PartDraft>).whole;
}

export function personalOf(drafts: readonly EventDraft[]): PersonalTurn['personal'][] {
  return drafts.flatMap((draft) => (draft as Partial<PersonalTurn>).personal ?? []);
}

export function wholesOf(drafts: readonly EventDraft[]): EventDraft[] {
  return [...new Set(drafts.flatMap((draft) => wholeOf(draft) ?? []))];
}
