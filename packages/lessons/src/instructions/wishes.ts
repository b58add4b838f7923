import { termsOfWord, words } from '@zaxy/text';
import type { Wish } from '../base/tables.js';
import { isAction, isErrand, isMaking, isRoutine, isVague } from './vocabulary.js';

/** Stands for any verb of making. */
export const MAKE = '+';

const CLAUSE_BREAK =
  /[,;]\s|\.{2,}|\s[-–—+]\s|\s(?:and|then|but|so)\s|(?<!think|why|what|if)\s(?=feel free to|please |let'?s |(?:we|you) (?:need|want|have) to )/;
const FILLER =
  /^(?:\W|(?:ok(?:ay)?|yes|yeah|yep|no(?! \w)|no(?= (?:just|please|let|use|do|don|i|we|you)\b)|nope|sure|great|cool|good|alright|thanks|sorry|oh|hm+|and|also|then|but|so|now|just|first|next|afterwards|finally|maybe|actually|btw|of course|from now on|going forward|in (?:the )?future|remember to|(?:note|important|correction):)(?=\W))+/;
const ASKING =
  /^(?:(?:please|pls|kindly|let'?s|(?:can|could|would|will) (?:you|we)|(?:you|we) (?:also )?(?:can|should|must|need to|have to|want to)|i(?:'d| would)? (?:like|want|need) (?:you |us )?to|i think(?= (?:we|you) (?:should|must))|feel free to|make sure(?: to| that| you| we)?|be sure to|(?:don'?t|do not|never) forget(?: to)?|try to|always|also|just|now|maybe|only)\s+)+/;
const REFUSING =
  /^(?:(?:you|we|i) )?(?:(?:should|must|do|can|will) ?(?:not|n'?t|never)|don'?t|never|stop|avoid|quit|no (?:need|more|longer)|(?:hate|dislike)(?: it)? when)\b(?: ever| want| need| like| have)?(?: you)?(?: to| for)?\s*/;
const REPLACING =
  /\b(?:instead of|rather than|without|over(?= \S+$))\b|(?<!\b(?:is|are|was|were|do|does|did|has|have|if|or|\w+ould|will|can|'s) )\bnot\b/;
const PREFERRING = /^(?:i|we)(?:'d| would)? (?:(?:always|only|usually) |(?:prefer|rather) )/;

/** Words that make a sentence hold beyond the task at hand. */
const LASTING = new RegExp(
  [
    '\\b(?:from now on|going forward|(?:every|each) time you|whenever (?:you|we)|as a rule|keep in mind)\\b',
    "^in (?:the )?future\\b|\\bi(?:'d| would)? prefer\\b",
    ', ever\\b|\\bi (?:hate|dislike) (?:it )?when\\b|\\byou (?:can|may) .{3,40} without (?:asking|checking)',
    '\\b(?:before|after|when) (?:(?:you|we) )?(?:(?:each|every|any) (?:change|edit|commit|push|pr|release)|(?:commit|push|merg)(?:e|t?ing)?|(?:creat|open)(?:e|ing)? a (?:pr|pull request))\\b',
    // Not "it never returns" or "we always get", which describe.
    '(?:^|[,;:.] |\\b(?:and|but|also|please|you|we|(?:you|we) (?:should|must)|remember to) )(?:always|never) (?!mind|get|got|fail|see|saw|seem|had|have|thought|said|knew|\\w+(?:ed|[^s]s)\\b)',
    "(?<!\\b(?:can|could|should|do|if|when) )\\bwe (?:only|do not|don'?t|should ?(?:not|n'?t)|must not) (?!need|have|know|want|see|get|seem)\\w",
    '\\bin this (?:repo|repository|project|codebase),? (?:we )?use\\b',
    "\\b(?:don'?t|do not|no need to) .{3,60}\\b(?:any ?more|ever again)\\b|^(?:please )?stop \\w+ing\\b",
  ].join('|'),
);
/** Words that tie a sentence to the moment. */
const PASSING =
  /\b(?:for now|this time|this once|for this one|just this|right now|today|yet|(?:it'?s|this is) (?:only|just))\b|, just \w|prefer (?:the )?(?:option|first|second|third|last|latter|former|other|this|that)\b/;
const FORBIDS =
  /(?:^|, |\b(?:also|and|but|please) )(?:do not|don'?t) (?!forget|worry)(?!.*\b(?:it|this|that|these|those|them)\b)/;
const SCOPE = / (?:in|on|for|against|inside|during) (?!every|each|any|all)/;
const MAX_TERMS = 10;

const SAME_THING: readonly [RegExp, string][] = [
  [/\b(?:pull|merge)[ -]requests?\b|\b[pm]rs\b/g, 'pr'],
  [/\brelease notes\b/g, 'releasenotes'],
  [/\bchange ?(log|set)s?(?:\.md)?\b/g, 'change$1'],
  [/\bdocumentation\b/g, 'docs'],
  [/\blint(?:ers?|ing)\b/g, 'lint'],
  [/\.md\b|\bhttps?:\S+/g, ''],
];

function termsOf(clause: string): string[] {
  const plain = SAME_THING.reduce((text, [form, by]) => text.replace(form, by), clause);
  const all = words(plain).flatMap((word, at) => {
    // A path or an identifier is one thing, whose whole name comes last.
    const term = termsOfWord(word).at(-1);
    if (at === 0 && (term ? isMaking(term) : /^do$/.test(word))) return MAKE;
    return term && !/^\d/.test(term) && !isVague(term) && !isMaking(term) ? term : [];
  });
  return [...new Set(all)].slice(0, MAX_TERMS);
}

function beginsAsOrder(clause: string): boolean {
  const [, verb = '', next = ''] = /^([a-z]+)(?:\s+(\S+))?/.exec(clause) ?? [];
  if (/(?:s|ed|ing)$/.test(verb) && !/ss$/.test(verb)) return false;
  if (/^(?:is|are|was|were|has|does|did|fails?|failed|still)$/.test(next)) return false;
  if (/^do$/.test(verb)) return !/^(?:i|we|you|they)$/.test(next);
  const [term = ''] = termsOfWord(verb);
  return isAction(term) || isMaking(term) || isErrand(term);
}

function toWish(clause: string, isRefusal?: true): Wish {
  const place = SCOPE.exec(clause);
  const scope = place ? termsOf(`of ${clause.slice(place.index)}`) : [];
  return { terms: termsOf(clause.trim()), scope: scope.length > 0 ? scope : undefined, isRefusal };
}

function wishesIn(clause: string, isStated: boolean): Wish[] {
  const bare = clause.replace(FILLER, '');
  const isDirect = REFUSING.test(bare) && !ASKING.test(bare.replace(/^(?:you|we) \w+ /, ''));
  const asked = isDirect ? bare : bare.replace(ASKING, '').replace(PREFERRING, '');
  const refused = asked.replace(REFUSING, '').replace(/^not?\b/, '');
  if (refused !== asked) return [toWish(refused, true)];
  if (asked === bare && !isStated && !beginsAsOrder(asked)) return [];
  const [wanted = '', ...unwanted] = asked.split(REPLACING);
  return [toWish(wanted), ...unwanted.map((each) => toWish(each, true))];
}

/** What a sentence asks for and against, and whether it says that this is for good. */
export function readSentence(written: string): { wishes: Wish[]; isStated: boolean } {
  // Patterns that ignore case take several times as long to compile, in every prompt's hook.
  const sentence = written.toLowerCase().replaceAll('’', "'");
  // An exception for one occasion neither sets a habit nor ends one.
  if (PASSING.test(sentence)) return { wishes: [], isStated: false };
  const isLasting = LASTING.test(sentence) && !sentence.endsWith('?');
  const wishes = sentence
    .split(CLAUSE_BREAK)
    .flatMap((clause) => wishesIn(clause, isLasting))
    .filter(({ terms }) => terms.some((term) => term !== MAKE));
  const forbidsRoutine =
    FORBIDS.test(sentence) &&
    wishes.some(({ terms, isRefusal }) => isRefusal && terms.length > 1 && terms.some(isRoutine));
  return { wishes, isStated: isLasting || forbidsRoutine };
}
