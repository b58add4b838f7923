import { countTokens, type Item } from '@zaxy/checkout';

export interface Line {
  /** Inert, and cited. */
  text: string;
  /** What it cites, each with the part of its text that is shown. */
  shown: { item: Item; text: string }[];
}

/** A section of a briefing. */
export interface Part {
  title: string;
  /** Most important first. */
  lines: Line[];
  /** How many there are beyond `lines`, and whether that is only the least. */
  unread?: { count: number; isLeast?: boolean };
  /** The question that gets the rest from `memory_checkout`. */
  question?: string;
  /** How many lines it gets before the parts after it get any. */
  assured: number;
  /** Default: as many as fit. */
  most?: number;
  /** Whether a line is missing because its event fails its seal. */
  hasBrokenSeal?: boolean;
  /** Whether its lines are shown in the reverse order. */
  isReversed?: boolean;
}

export interface Layout {
  text: string;
  /** By the title of their part. */
  lines: Map<string, Line[]>;
  /** The parts of which lines were left out. */
  cut: Part[];
}

export type Cost = (text: string) => number;

const DEFAULT_TOKENS = 2000;
/** Clients refuse a tool's result of more than 25,000 tokens. */
const MOST_SUGGESTED = 20_000;
/** For the lines that were not read. */
const USUAL_LINE_TOKENS = 60;

function headingOf(part: Part, kept: number): string {
  const { title, lines, unread, question } = part;
  const left = lines.length + (unread?.count ?? 0) - kept;
  if (left === 0 || !question) return `## ${title}\n`;
  const characters = lines.reduce((sum, { text }) => sum + text.length, 0);
  const whole = characters / 3 + (unread?.count ?? 0) * USUAL_LINE_TOKENS;
  const tokens = unread?.isLeast
    ? MOST_SUGGESTED
    : Math.min(MOST_SUGGESTED, Math.ceil(whole / 1000 + 1) * 1000);
  const budget = whole > DEFAULT_TOKENS * 0.6 ? `, max_tokens ${tokens}` : '';
  const count = `${unread?.isLeast ? 'at least ' : ''}${left}`;
  return `## ${title} (${count} more: memory_checkout "${question}"${budget})\n`;
}

/**
 * Fills a budget with whole lines: first each part's assured ones, in the order of `parts`, then
 * one more of each in turn. Every heading is paid for first, so that what is left out is counted.
 */
export function layOut(parts: readonly Part[], budget: number, cost: Cost = countTokens): Layout {
  let room = budget;
  const pay = (text: string): boolean => {
    const price = cost(text);
    if (price <= room) room -= price;
    else return false;
    return true;
  };
  const filled = parts
    .filter((part) => part.lines.length > 0 && pay(headingOf(part, 0)))
    .map((part) => ({ part, kept: [] as Line[], tried: 0 }));
  const takeNext = (each: (typeof filled)[number]): boolean => {
    const { part, kept } = each;
    const line = kept.length < (part.most ?? Infinity) ? part.lines[each.tried++] : undefined;
    if (line && pay(`${line.text}\n`)) kept.push(line);
    return line !== undefined;
  };
  for (const each of filled) while (each.tried < each.part.assured && takeNext(each));
  while (filled.filter(takeNext).length > 0);

  const sections = filled
    .filter(({ part, kept }) => kept.length > 0 || part.question)
    .map(({ part, kept }) => {
      const lines = part.isReversed ? kept.toReversed() : kept;
      return headingOf(part, kept.length) + lines.map(({ text }) => `${text}\n`).join('');
    });
  const lines = new Map(filled.map(({ part, kept }) => [part.title, kept]));
  const cut = parts.filter(
    ({ title, lines: all, unread }) =>
      (lines.get(title)?.length ?? 0) < all.length + (unread?.count ?? 0),
  );
  return { text: sections.join(''), lines, cut };
}

export const linesOf = ({ lines }: Layout): Line[] => [...lines.values()].flat();

/** Of this log's events only. */
export const seqsOf = (lines: readonly Line[]): number[] =>
  lines.flatMap(({ shown }) => shown.flatMap(({ item }) => (item.project ? [] : item.event.seq)));
