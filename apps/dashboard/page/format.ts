/** Control characters and changes of writing direction are shown, not obeyed. */
export function visible(text: string): string {
  return text.replace(/\r\n|[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu, (found) =>
    found === '\r\n' ? '\n' : `\\u${found.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

export const figure = (count: number): string => count.toLocaleString('en-US');

export function counted(count: number, noun: string): string {
  return `${figure(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** `has_task` and `exactName` as words. */
export function spaced(name: string): string {
  return name.replace(/_|(?<=[a-z])(?=[A-Z])/g, ' ').toLowerCase();
}

/** The form that prompts use. */
export function shortCitation(citation: string): string {
  return citation.replace(/eventloom:.*\/events\/(\d+#.{4}).*$/, 'e$1');
}

export const seqOf = (citation = ''): number => Number(/^e(\d+)/.exec(citation)?.[1]);

function formatter(options: Intl.DateTimeFormatOptions): (time: string | number) => string {
  const format = new Intl.DateTimeFormat(undefined, options);
  return (time) => (Number.isNaN(+new Date(time)) ? String(time) : format.format(new Date(time)));
}

const CLOCK = { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' } as const;
const DATE = { year: 'numeric', month: 'short', day: 'numeric' } as const;
const bareDate = formatter({ ...DATE, timeZone: 'UTC' });

/** A date with no time is stored as midnight in UTC, which is the day before in half the world. */
function keepingBareDates(format: typeof bareDate): typeof bareDate {
  return (time) => (+new Date(time) % 86_400_000 === 0 ? bareDate : format)(time);
}

export const day = keepingBareDates(formatter(DATE));
export const moment = keepingBareDates(formatter({ ...DATE, ...CLOCK }));

const UNITS = [
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
] as const;

export function ago(time: string): string {
  const age = Date.now() - Date.parse(time);
  const unit = UNITS.find(([, length]) => age >= length);
  return unit ? `${counted(Math.floor(age / unit[1]), unit[0])} ago` : 'Just now';
}

const HUES = {
  violet: /^(decision|exact)/,
  blue: /^(task|goal|handoff|keyword)/,
  rose: /^(issue|vector|memory\.(invalidated|erased))/,
  amber: /^(rule|preference|user\.|context|note|skill|traversal)/,
  teal: /^(verification|transcript|verbatim|document)/,
};

/** The class that gives a type of event or entity, or a lane, one colour on every view. */
export function hueOf(type: string): string {
  return `hue-${Object.entries(HUES).find(([, types]) => types.test(type))?.[0] ?? 'grey'}`;
}
