import { queryTerms } from '@zaxy/text';
import type { ParsedResult } from 'chrono-node';

/** A stretch of time that a question names. */
export interface Period {
  from: number;
  to: number;
  /** How far off the speaker may be: people are vaguer about "two months ago" than "on Tuesday". */
  slack: number;
  /** The terms of the words that name it. */
  terms: string[];
}

const DAY = 86_400_000;
/** What happened is often told some days later, as "last Friday". */
const TOLD_LATER = 7 * DAY;
/** The date parser takes tens of milliseconds to load, so only such questions pay for it. */
const MENTIONS_A_DATE =
  /\b(?:ago|yesterday|today|tonight|(?:last|past|this) (?:\w+ )?(?:night|day|week|weekend|month|year)s?|(?:mon|tues|wednes|thurs|fri|satur|sun)day|january|february|march|april|(?:in|of|\d) may|may \d|june|july|august|september|october|november|december|\d{4}-\d\d-\d\d)\b/i;
const UP_TO_NOW = /\b(?:before|until|to|of) today\b/gi;

/** Nobody is a day off about these. */
const NAMES_ITS_DAY = /yesterday|today|tonight/i;

/** The start of the user's day, so many days after that time. */
function midnight(time: number, daysLater: number): number {
  const date = new Date(time);
  return new Date(date.getFullYear(), date.getMonth(), date.getDate() + daysLater).getTime();
}

function unitOf(text: string): number {
  if (/year/i.test(text)) return 365 * DAY;
  if (/month/i.test(text)) return 30 * DAY;
  return /week(?!end)/i.test(text) ? 7 * DAY : DAY;
}

function spanOf(
  { start, end, text }: ParsedResult,
  now: number,
): Omit<Period, 'terms'> | undefined {
  const [from, to, unit] = [start.date().getTime(), (end ?? start).date().getTime(), unitOf(text)];
  const slack = Math.max(DAY, unit / 4);
  if (/^now$/i.test(text)) return undefined;
  if (/(?:last|past|this) .*(?:week|month|year|days)\b|(?:week|month|year)s$/i.test(text))
    return from > now ? undefined : { from: Math.min(from, now - unit / 2), to: now, slack };
  const isDay = /ago/i.test(text) || start.isCertain('day') || start.isCertain('weekday');
  if (!isDay && !start.isCertain('month')) return undefined;
  // Memory holds the past, so a bare "Tuesday" or "June" is the latest one.
  const isAhead = from > now + DAY && !start.isCertain('year');
  const back = isAhead ? (start.isCertain('month') ? 365 : 7) * DAY : 0;
  return {
    from: midnight(from - back, 0),
    to: midnight(to - back, isDay ? 1 : 31),
    slack: NAMES_ITS_DAY.test(text) ? DAY / 4 : slack,
  };
}

export async function periodsOf(question: string, now: number): Promise<Period[]> {
  const text = question.replace(UP_TO_NOW, '');
  if (!MENTIONS_A_DATE.test(text)) return [];
  const { casual } = await import('chrono-node/en');
  return casual.parse(text, new Date(now)).flatMap((found) => {
    const span = spanOf(found, now);
    return span ? { ...span, terms: queryTerms(found.text) } : [];
  });
}

/** 1 inside a period, and falling off outside it. `tellsTime`: the passage may be looking back. */
export function nearness(periods: readonly Period[], time: number, tellsTime: boolean): number {
  let nearest = 0;
  for (const { from, to, slack } of periods) {
    const off = Math.max(
      0,
      (from - time) / slack,
      (time - to) / (slack + (tellsTime ? TOLD_LATER : 0)),
    );
    nearest = Math.max(nearest, 1 / (1 + off * off));
  }
  return nearest;
}
