import { questionTerms, words, type QuestionTerm } from '@zaxy/text';
import { periodsOf, type Period } from './periods.js';

/** A query, analysed once for all lanes and signals. */
export interface Question {
  text: string;
  words: string[];
  terms: QuestionTerm[];
  /** Strings that may be an entity's whole name. */
  names: string[];
  /** The times that the question speaks of. */
  periods: Period[];
  asksWhen: boolean;
  /** Whether it is about the user, and not about what the assistant once said. */
  aboutUser: boolean;
}

const MAX_TERMS = 64;
const MAX_NAMES = 12;
const IDENTIFIER = /\w[-_./]\w|[a-z][A-Z]|[A-Za-z]\d/;
const QUOTED = /["“`]([^"”`]{2,200})["”`]/g;
const ASKS_WHEN =
  /^when\b|\b(?:how long|ago|(?:what|which) (?:date|day|month|year)|how many (?:day|week|month|year)s)\b|什么时候/i;
const FIRST_PERSON = /\b(?:I|my|me)\b/i;
/** "Can you suggest" is a request. Any other "you" looks back at what the assistant said. */
const LOOKS_BACK =
  /(?<!\b(?:can|could|would|will|do) )\byour?\b|\bremind me\b|\b(?:our|previous|last|earlier) (?:chat|conversation|discussion)\b|\bwe (?:discussed|talked)\b/i;

export async function analyseQuestion(text: string, now: number): Promise<Question> {
  const all = words(text);
  const quoted = Array.from(text.matchAll(QUOTED), (match) => match[1] ?? '');
  const names = [
    text.replace(/\?$/, ''),
    ...quoted,
    ...all.filter((word) => IDENTIFIER.test(word)),
  ];
  return {
    text,
    words: all,
    terms: questionTerms(text).slice(0, MAX_TERMS),
    names: [...new Set(names)].slice(0, MAX_NAMES),
    periods: await periodsOf(text, now),
    asksWhen: ASKS_WHEN.test(text),
    aboutUser: FIRST_PERSON.test(text) && !LOOKS_BACK.test(text),
  };
}
