import { invalidRequest } from './errors.js';

const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');
const WEEKDAY = /\(?\b(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\)?,?\s*/i;
const CLOCK =
  /(?:T|,?\s+(?:at\s+)?)(\d{1,2}):(\d{2})(?::(\d{2})(?:[.,](\d+))?)?\s*([ap]m)?\s*(?:(?:UTC|GMT|Z)?(?:([+-])(\d{2}):?(\d{2})?)?)$/i;
/** What Zaxy writes, on days that every month has. */
const PLAIN_UTC =
  /^2\d{3}-(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])T(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d+)?Z$/;
const MAX_TIME = Date.UTC(9999, 11, 31);
/** Epoch numbers above this are milliseconds: as seconds they would be past the year 5000. */
const MILLISECOND_EPOCHS = 1e11;

type Day = [year: number, month: number, day: number];

function monthNumber(name: string | undefined): number {
  return MONTHS.indexOf(name?.slice(0, 3).toLowerCase() ?? '') + 1;
}

function parseDay(text: string): Day | undefined {
  let m = /^(\d{4})[-/.](\d{1,2})[-/.](\d{1,2})$/.exec(text) ?? /^(\d{4})(\d\d)(\d\d)$/.exec(text);
  if (m) return [Number(m[1]), Number(m[2]), Number(m[3])];
  m = /^(\d{1,2})(?:st|nd|rd|th)?[ -]([a-z]{3,9})\.?,?[ -](\d{4})$/i.exec(text);
  if (m) return [Number(m[3]), monthNumber(m[2]), Number(m[1])];
  m = /^([a-z]{3,9})\.? (\d{1,2})(?:st|nd|rd|th)?,? (\d{4})$/i.exec(text);
  if (m) return [Number(m[3]), monthNumber(m[1]), Number(m[2])];
  m = /^(\d{1,2})([-/.])(\d{1,2})\2(\d{4})$/.exec(text);
  if (!m) return undefined;
  const [first, second, year] = [Number(m[1]), Number(m[3]), Number(m[4])];
  if (m[2] === '.' || first > 12 || first === second) return [year, second, first];
  // 01/02/2024 could be either day, so it is refused.
  return second > 12 ? [year, first, second] : undefined;
}

function fromEpoch(value: number): number | undefined {
  const time = Math.floor(Math.abs(value) < MILLISECOND_EPOCHS ? value * 1000 : value);
  return Math.abs(time) <= MAX_TIME ? time : undefined;
}

/**
 * Milliseconds since 1970 for ISO 8601, the common unambiguous spellings and epoch numbers.
 * A time with no zone is UTC. `Date.parse` is no use here: it reads such a time in the machine's
 * zone, so two hosts would derive different facts from one log, and it finds a date in "task 1".
 */
export function tryParseTime(value: unknown): number | undefined {
  if (typeof value === 'number') return fromEpoch(value);
  if (typeof value !== 'string' || value.length > 64) return undefined;
  if (PLAIN_UTC.test(value)) return Date.parse(value);
  if (/^\d{9,13}(?:\.\d+)?$/.test(value)) return fromEpoch(Number(value));

  const text = value.replace(WEEKDAY, '').replace(/\s+/g, ' ').trim();
  const clock = CLOCK.exec(text);
  const day = parseDay(clock ? text.slice(0, clock.index) : text);
  if (!day) return undefined;
  const midnight = new Date(Date.UTC(day[0], day[1] - 1, day[2]));
  if (midnight.getUTCMonth() !== day[1] - 1 || midnight.getUTCDate() !== day[2]) return undefined;
  if (!clock) return midnight.getTime();

  const [, h, minute, second = '0', fraction = '', meridiem, sign, zoneHour, zoneMinute] = clock;
  if (Number(h) > (meridiem ? 12 : 23) || Number(minute) > 59 || Number(second) > 60) {
    return undefined;
  }
  const hour = meridiem ? (Number(h) % 12) + (/p/i.test(meridiem) ? 12 : 0) : Number(h);
  const offset = (Number(zoneHour ?? 0) * 60 + Number(zoneMinute ?? 0)) * (sign === '-' ? -1 : 1);
  const seconds = (hour * 60 + Number(minute) - offset) * 60 + Number(second);
  return midnight.getTime() + seconds * 1000 + Number(fraction.slice(0, 3).padEnd(3, '0'));
}

/** As `tryParseTime`, but names the field and the value in an error. */
export function parseTime(value: unknown, field: string): number {
  const time = tryParseTime(value);
  if (time !== undefined) return time;
  throw invalidRequest(
    `${field} is not a clear date: ${JSON.stringify(value ?? null).slice(0, 80)}.`,
    'Write it year first, as 2026-03-14 or 2026-03-14T09:30:00Z.',
  );
}

export function formatTime(time: number): string {
  return new Date(time).toISOString();
}
