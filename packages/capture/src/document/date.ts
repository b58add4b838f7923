import { formatTime, tryParseTime } from '@zaxy/eventloom';

interface Field {
  key: string;
  value: string;
  line: number;
}

const MAX_FRONT_MATTER_LINES = 500;
/** Read line by line: the front matter of notes is often not valid YAML, such as a title with a colon. */
const FIELD = /^["']?([a-z][\w -]{0,30}?)["']?\s*[:=]\s*(?:"([^"]*)"|'([^']*)'|([^#]*))/i;
/** In order of preference, without case and separators. */
const DATE_KEYS = [
  /^date$/,
  /^(?:date)?creat(?:ed|ion|e)(?:at|on|date|time)?$/,
  /^(?:date)?pub(?:lish(?:ed)?)?(?:at|on|date|datetime)?$/,
];
const CHANGE_KEY = /^(?:date|last)?(?:updated?|modified|mod)(?:at|on|date|time)?$/;

const ZONE =
  /(?<=:\d\d(?:[.,]\d+)?(?: ?[ap]m)?) ?(?:(?:UTC|GMT)? ?[+-]\d\d(?::?\d\d)?|Z|UTC|GMT)$/i;
const COMPACT_TIME = /^((?:19|20)\d{6})[T_ -]?(\d\d)(\d\d)(\d\d)?(Z?)$/;
const EPOCH = /^\d{9,13}$/;
const MONTH =
  '(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)';
const DAY = '\\d\\d?(?:st|nd|rd|th)?';
const DAYS_IN_NAMES = [
  /(?<![a-z\d])\d{4}([-_. ])\d\d?\1\d\d?(?!\d)/i,
  /(?<![a-z\d])(?:19|20)\d{6}(?=(?:T?\d{4}|T?\d{6})?Z?(?![a-z\d]))/i,
  /(?<![a-z\d])\d\d?([-_.])\d\d?\1\d{4}(?!\d)/i,
  new RegExp(`(?<![a-z\\d])(?:${DAY}[-_ ]${MONTH}|${MONTH}[-_ ]${DAY}),?[-_ ]\\d{4}(?!\\d)`, 'i'),
];
/** Anything earlier is a placeholder, such as the year 1, or a number that is no date. */
const EARLIEST = Date.UTC(1970, 0, 2);

/** The top-level fields between two lines of `---` (YAML) or `+++` (TOML). */
function frontMatter(lines: readonly string[]): Field[] {
  const head = lines.slice(0, MAX_FRONT_MATTER_LINES).map((line) => line.slice(0, 200).trimEnd());
  const start = head.findIndex(Boolean);
  const fence = head[start];
  if (fence !== '---' && fence !== '+++') return [];
  const end = head.findIndex((line, at) => at > start && (line === fence || line === '...'));
  const fields: Field[] = [];
  for (let at = start + 1; at < end && !head[at]?.startsWith('['); at++) {
    const [, name, ...values] = FIELD.exec(head[at] ?? '') ?? [];
    if (name === undefined) continue;
    const value = values.join('').replace(/[[\]]/g, '').trim();
    fields.push({ key: name.toLowerCase().replace(/[^a-z]/g, ''), value, line: at + 1 });
  }
  return fields;
}

/** ISO 8601 with an offset, so that it begins with the day that the writer meant. */
function withOffset(clock: number, time: number): string {
  const offset = formatTime(Math.abs(clock - time)).slice(11, 16);
  return `${formatTime(clock).slice(0, 19)}${clock < time ? '-' : '+'}${offset}`;
}

/** A note's writer leaves the zone out because it is their own. */
function readTime(written: string): string | undefined {
  const text = written.replace(
    COMPACT_TIME,
    (_, day: string, hour: string, minute: string, second?: string, zone?: string) =>
      `${day} ${hour}:${minute}:${second ?? '00'}${zone ?? ''}`,
  );
  const [time, clock] = [tryParseTime(text), tryParseTime(text.replace(ZONE, ''))];
  if (time === undefined || clock === undefined || time < EARLIEST) return undefined;
  if (ZONE.test(text)) return withOffset(clock, time);
  if (EPOCH.test(text)) return withOffset(time - 60_000 * new Date(time).getTimezoneOffset(), time);
  return withOffset(clock, new Date(formatTime(clock).slice(0, -1)).getTime());
}

function dateInName(name: string): string | undefined {
  for (const pattern of DAYS_IN_NAMES) {
    const day = pattern.exec(name)?.[0] ?? '';
    const date = readTime(day.replace(/[-_ ]/g, /[a-z]/i.test(day) ? ' ' : '-'));
    if (date) return date;
  }
  return undefined;
}

/** Also `2026/03/14.md`, and a page that is named by its folder, as `2026-03-14-launch/index.md`. */
function dateInPath(path: string): string | undefined {
  const names = path.replace(/\.\w+$/, '').split('/');
  if (/^(?:_?index|readme)$/i.test(names.at(-1) ?? '')) names.pop();
  const nested = /(?:^|\/)(\d{4}\/\d\d\/\d\d)(?![a-z\d])[^/]*$/i.exec(names.join('/'))?.[1];
  return dateInName(names.at(-1) ?? '') ?? readTime(nested ?? '');
}

/** When a note was written, by its front matter or else its name. The last change serves failing both. */
export function dateOfNote(
  path: string,
  lines: readonly string[],
): { date?: string; problem?: { line: number; reason: string } } {
  const fields = frontMatter(lines);
  const named = (pattern: RegExp): Field[] => fields.filter(({ key }) => pattern.test(key));
  const firstDate = (among: Field[]): string | undefined =>
    among.map(({ value }) => readTime(value)).find(Boolean);
  const stated = DATE_KEYS.flatMap(named);
  const date = firstDate(stated) ?? dateInPath(path) ?? firstDate(named(CHANGE_KEY));
  // A template's placeholder, or `published: true`, is not meant as a date.
  const unclear = date ? undefined : stated.find(({ value }) => /^[^{<]*\d/.test(value));
  if (!unclear) return { date };
  const reason = `"${unclear.value}" is not a clear date, so the note is dated by this import. Write it year first, as 2026-03-14.`;
  return { problem: { line: unclear.line, reason } };
}
