import { queryTerms, words } from '@zaxy/text';

export interface TimeWindow {
  from: number;
  to: number;
}

/** A query, analysed once for all lanes and signals. */
export interface Question {
  text: string;
  words: string[];
  terms: string[];
  /** Strings that may be an entity's whole name. */
  names: string[];
  /** The time that the question speaks of. */
  window: TimeWindow | undefined;
}

const DAY = 86_400_000;
const MAX_TERMS = 64;
const MAX_NAMES = 12;
const IDENTIFIER = /\w[-_./]\w|[a-z][A-Z]|[A-Za-z]\d/;
const QUOTED = /["“`]([^"”`]{2,200})["”`]/g;
/** The date parser takes tens of milliseconds to load, so only such questions pay for it. */
const MENTIONS_A_DATE =
  /\b(?:ago|yesterday|today|tonight|(?:last|past|this) (?:\w+ )?(?:night|week|weekend|month|year)s?|(?:mon|tues|wednes|thurs|fri|satur|sun)day|january|february|march|april|(?:in|of|\d) may|may \d|june|july|august|september|october|november|december|\d{4}-\d\d-\d\d)\b/i;

async function windowOf(text: string, now: number): Promise<TimeWindow | undefined> {
  if (!MENTIONS_A_DATE.test(text)) return undefined;
  const { casual } = await import('chrono-node/en');
  const [found] = casual.parse(text, { instant: new Date(now), timezone: 0 });
  if (!found) return undefined;
  const [from, to] = [found.start.date().getTime(), (found.end ?? found.start).date().getTime()];
  const exactDay = found.start.isCertain('day') || found.start.isCertain('weekday');
  if (!exactDay && !/ago|last|past|this/i.test(found.text))
    return { from: from - DAY, to: to + 31 * DAY };
  // People are vaguer about "two months ago" than about "on Tuesday".
  const slack =
    (/year/i.test(found.text)
      ? 183
      : /month/i.test(found.text)
        ? 16
        : /week/i.test(found.text)
          ? 5
          : 1.5) * DAY;
  return { from: from - slack, to: to + slack };
}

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
    terms: queryTerms(text).slice(0, MAX_TERMS),
    names: [...new Set(names)].slice(0, MAX_NAMES),
    window: await windowOf(text, now),
  };
}
