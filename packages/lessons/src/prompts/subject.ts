import { termsOfWord, words } from '@zaxy/text';
import { isFrameWord } from '@zaxy/text/internal';
import { pathsIn } from '../files/paths.js';
import { isAction, isErrand, isMaking, isRoutine, isVague } from '../instructions/vocabulary.js';

/** What a prompt is about. */
export interface Subject {
  /** Its terms that name something, each with how much the prompt stresses it. */
  terms: Map<string, number>;
  /** Whether it has a path, an identifier or the like. */
  namesCode: boolean;
  wordCount: number;
  paths: string[];
}

const CODE = /\w[_./]\w|[a-z][A-Z]|[A-Za-z]\d/;
/** A path, an identifier or a word of an error says more than prose does. */
const STRESS = 1.5;
const ERROR_LINE = /error|exception|fail|fatal|panic/i;
const MAX_TERMS = 400;

/** After these a word such as "retry" or "check" is the order, and elsewhere a subject. */
const BEFORE_VERB =
  /^(?:|you|we|i|please|let'?s|to|and|then|now|just|ok(?:ay)?|yes|yeah|also|so|but|go|it|this|that|not?)$/i;

const namesNothing = (term: string): boolean =>
  isVague(term) || isMaking(term) || /^\d{1,2}$/.test(term);

export function subjectOf(prompt: string): Subject {
  const counts = new Map<string, number>();
  let [namesCode, wordCount] = [false, 0];
  for (const line of prompt.split('\n')) {
    const isError = ERROR_LINE.test(line);
    const all = words(line);
    for (const [at, word] of all.entries()) {
      const isVerb = BEFORE_VERB.test(all[at - 1] ?? '');
      const isCode = CODE.test(word);
      namesCode ||= isCode;
      if (isFrameWord(word, wordCount++ === 0)) continue;
      for (const term of termsOfWord(word))
        if (
          !namesNothing(term) &&
          !(isVerb && isErrand(term)) &&
          (counts.size < MAX_TERMS || counts.has(term))
        )
          counts.set(term, (counts.get(term) ?? 0) + (isCode || isError ? STRESS : 1));
    }
  }
  const terms = new Map([...counts].map(([term, count]) => [term, 1 + Math.log(count)]));
  return { terms, namesCode, wordCount, paths: pathsIn(prompt) };
}

/** Up to here a prompt may lean wholly on what was just said. */
const SHORT_WORDS = 8;

/** Words that point back at the conversation itself. */
const POINTS_BACK =
  /^\W*(?:ok(?:ay)?|yes|yeah|yep|no|nope|sure|great|so|and|but|then|also|let'?s)\b|\b(?:it|its|this|that|these|those|them|again|still|too|accordingly|suggested|above|instead|now|first|top|other|rest)\b/i;

/** The terms that name a subject, and no step of any work. */
export function namedBy({ terms }: Subject): string[] {
  return [...terms.keys()].filter((term) => !isRoutine(term) && !isAction(term));
}

export const isShort = ({ wordCount, namesCode }: Subject): boolean =>
  wordCount <= SHORT_WORDS && !namesCode;

/** Whether it only steers the work at hand, as "yes, ship it" and "run the tests" do. */
export function isFollowUp(prompt: string, subject: Subject, isUnderWay: boolean): boolean {
  const named = namedBy(subject).length;
  if (!isShort(subject)) return named === 0;
  return isUnderWay
    ? named < (/^\W*why\b/i.test(prompt) ? 1 : 2) || POINTS_BACK.test(prompt)
    : named === 0 || (subject.terms.size < 2 && !prompt.includes('?'));
}
