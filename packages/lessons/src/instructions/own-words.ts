import type { EventDraft } from '@zaxy/eventloom';
import type { Passage } from '@zaxy/projection';
import { APPENDED } from '@zaxy/projection/internal';

/** Whether capture saw the user say it. A named speaker may be anyone. */
export function isHumanTurn({ type, payload }: EventDraft, passage: Passage | undefined): boolean {
  const isCaptured = typeof payload.record_id === 'string' && payload.entered_via !== APPENDED;
  // A workflow's prompt may hold the text of a stranger's issue.
  if (!isCaptured || !passage || payload.scripted_by === 'claude-code-github-action') return false;
  if (type === 'rule.declared') return true;
  const isUnnamed = passage.speaker === undefined || /^(?:user|human|me)$/i.test(passage.speaker);
  return passage.role === 'user' && isUnnamed;
}

const MARKED_AS_PASTED =
  /^[ \t]*(```|~~~|""")[^]*?(?:^[ \t]*\1|$(?![^]))|```[^]*?(?:```|$(?![^]))|^[ \t]*>(?![=\d]).*$|<(pasted[\w-]*|logs?|output|error)\b[^>]{0,200}>[^]*?(?:<\/\2>|$(?![^]))/gim;
const MENU_ANSWER = /"="([^]*?)"(?=, "|\.?$|\n\nOptions: )/g;

/** A turn without what is marked as pasted or quoted, and a menu without the agent's questions. */
export function unquoted({ text, form }: Passage): string {
  if (form === 'answer') return Array.from(text.matchAll(MENU_ANSWER), (m) => m[1]).join('\n');
  return text.replace(MARKED_AS_PASTED, '\n[pasted]\n');
}

/** People type less than this in one go. A longer message is a document, or holds one. */
const TYPED_LENGTH = 700;
const MAX_SENTENCE = 300;
/** What follows these is someone else's text. */
const LEAD_IN =
  /:[ \t\\]*\r?\n|\b(?:says?|said|wrote|writes|reads|reviews?|reviewers?|comments?|feedback|errors?|logs?|output|messages?|this|these|following|below|here|look|got|from \S+)\b[^.!?:\n]{0,40}:\s|["“][^"”]{50,}/i;
const NOT_TYPED = /^\s*(?:[#$❯[{<|•]|\*\*|\/\/|at |\S+:\d+|[A-Z][\w ]{0,20}: )|\t| {3}|\*\*/;
const OWN_LABEL = /^\s*(?:note|important|correction|also|btw|ps|reminder|fyi): /i;
/** A condition before a sentence and a limit after it belong to it. */
const SENTENCE_END =
  /(?<=[^.\d][.!?])(?<!(?:^|[.!?] )(?:when(?:ever)?|if) [^.!?]{1,100}\.)\s+(?!\s|(?:but|except|unless|however|only if)\b)/i;

/** The sentences of a prompt that the user most likely typed: its first paragraph, up to any paste. */
export function ownSentences(text: string): string[] {
  const head = text.slice(0, TYPED_LENGTH).replace(MARKED_AS_PASTED, '\n\n');
  const [paragraph = ''] = head.split(/\n\s*\n/);
  const leadIn = LEAD_IN.exec(paragraph);
  // With nothing to mark where a paste begins, a long message may be one from its first word.
  const isLong = text.length > TYPED_LENGTH;
  if (isLong && !leadIn && paragraph.length > MAX_SENTENCE) return [];
  const lines = paragraph.slice(0, leadIn?.index).split('\n');
  const pasted = lines.findIndex((line) => NOT_TYPED.test(line.replace(OWN_LABEL, '')));
  const sentences = lines
    .slice(0, pasted < 0 ? undefined : pasted)
    .flatMap((line) => line.replace(/^\s*(?:[-*]|\d+[.)])\s+|\\\s*$/g, '').split(SENTENCE_END));
  // The sentence that leads into a paste is about that paste.
  if (leadIn && pasted < 0) sentences.pop();
  return sentences.map((each) => each.trim()).filter((each) => each && each.length <= MAX_SENTENCE);
}
