import { questionTerms, words, type QuestionTerm } from '@zaxy/text';
import { TELLS_OF_ERROR } from './cues.js';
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
  /** @internal For a way to do something. */
  asksHow: boolean;
  /** @internal For a reason, or for the cause and the fix of an error. */
  asksWhy: boolean;
  /** @internal It quotes an error, or asks how one is mended. */
  seeksFix: boolean;
  /** @internal For what a command printed, or which one failed. */
  asksOutput: boolean;
  /** @internal For how things stand now, as with "Do we still…?". */
  asksWhether: boolean;
  /** @internal For how things began. */
  asksOrigin: boolean;
  /** @internal For what the user said or wants. */
  asksPreference: boolean;
  /** Whether it is about the user's own life, and asks for no advice and nothing that the assistant said. */
  aboutUser: boolean;
}

const MAX_TERMS = 64;
const MAX_NAMES = 12;
const IDENTIFIER = /\w[-_./]\w|[a-z][A-Z]|[A-Za-z]\d/;
const QUOTED = /["“`]([^"”`]{2,200})["”`]/g;
const ASKS_WHEN =
  /^when\b|\b(?:how long|ago|(?:what|which) (?:date|day|month|year)|how many (?:day|week|month|year)s)\b|什么时候/i;
const ASKS_HOW =
  /\bhow (?:(?:do|can|should|would|does) (?:I|we|you|one)|to)\b|\b(?:what|which) commands?\b/i;
const ASKS_WHY = /\b(?:why|causes?d?|reasons?)\b/i;
const ASKS_FOR_FIX = /\b(?:fix(?:ed)?|(?:re)?solved?|mend(?:ed)?|work ?around|get rid of)\b/i;
const ERROR_CODE = /\b(?:E[A-Z]{4,}|ERR_[A-Z_]+)\b/;
const OPENS_AS_QUESTION = /^(?:what|which|when|where|who|how (?:many|often)|did|has|have|list)\b/i;
const ASKS_WHETHER =
  /^(?:do|does|is|are|can|should|did|was|will|has|have)\b|\b(?:still|currently|now|end(?:ed)? up|in the end)\b/i;
const ASKS_OUTPUT =
  /^(?:what|which|how many)\b.*\b(?:(?:did|does) (?!we|I|you).* (?:say|print|report|show|output)|failed|failing|errors?|warnings?)\b/i;
const ASKS_ORIGIN = /\b(?:first|original(?:ly)?|initial(?:ly)?|earliest|used to|previously)\b/i;
const ASKS_PREFERENCE = /\b(?:the user|prefer\w*|conventions?|wants?|wanted)\b/i;
const ASKS_ADVICE =
  /^(?:(?:what|which|where|when)\b[^?.]* )?(?:(?:should|can|must) I|do I (?:need|have to))\b/i;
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
  const tellsOfError = TELLS_OF_ERROR.test(text) || ERROR_CODE.test(text);
  const seeksFix = ASKS_FOR_FIX.test(text) || (tellsOfError && !OPENS_AS_QUESTION.test(text));
  const asksHow = ASKS_HOW.test(text);
  const asksWhy = seeksFix || ASKS_WHY.test(text);
  return {
    text,
    words: all,
    terms: questionTerms(text).slice(0, MAX_TERMS),
    names: [...new Set(names)].slice(0, MAX_NAMES),
    periods: await periodsOf(text, now),
    asksWhen: ASKS_WHEN.test(text),
    asksHow,
    asksWhy,
    seeksFix,
    asksOutput: ASKS_OUTPUT.test(text) && !asksWhy && !ASKS_PREFERENCE.test(text),
    asksWhether: ASKS_WHETHER.test(text),
    asksOrigin: ASKS_ORIGIN.test(text),
    asksPreference: ASKS_PREFERENCE.test(text),
    aboutUser:
      FIRST_PERSON.test(text) &&
      !asksHow &&
      !asksWhy &&
      !ASKS_ADVICE.test(text) &&
      !LOOKS_BACK.test(text),
  };
}
