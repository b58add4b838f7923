import { lineOf, type Item, type LineContext } from './lines.js';
import { countTokens } from './token-count.js';

export interface Shown<T extends Item> {
  item: T;
  /** The part of its text that the prompt holds. */
  text: string;
  line: string;
}

interface Line<T extends Item> extends Shown<T> {
  tokens: number;
}

const dateOf = ({ passage, validFrom }: Item): number => passage.date?.time ?? validFrom;
const inTime = (a: Item, b: Item): number => dateOf(a) - dateOf(b) || a.event.seq - b.event.seq;

const tokensOf = (lines: readonly Line<Item>[]): number =>
  lines.reduce((sum, { tokens }) => sum + tokens, 0);

/** A heading and its lines. No token spans a line break here, so the lines' counts add up. */
export class Section<T extends Item> {
  tokens = 0;
  private readonly groups = new Map<string, Line<T>[]>();
  private readonly counted = new Map<T, { text: string; tokens: number }>();

  /** With `isAccount`, the lines of one conversation stand together, and all in order of time. */
  constructor(
    private readonly heading: string,
    private readonly context: LineContext,
    private readonly isAccount = false,
  ) {}

  /** Adds an item's line, or changes its inert text, if that takes no more than `room` tokens. */
  put(item: T, text: string, room: number): boolean {
    const group = (this.isAccount ? item.passage.conversation : undefined) ?? item.event.seq;
    const key = JSON.stringify([item.project, group]);
    const old = this.groups.get(key) ?? [];
    const earlier = old.filter((line) => inTime(line.item, item) < 0);
    const [below, ...later] = old.filter((line) => inTime(line.item, item) > 0);
    const lines = [...earlier, this.line(item, text, earlier.at(-1)?.item)];
    if (below) lines.push(this.line(below.item, below.text, item), ...later);
    const heading = this.tokens === 0 ? countTokens(`${this.heading}\n`) : 0;
    const cost = heading + tokensOf(lines) - tokensOf(old);
    if (cost > room) return false;
    this.groups.set(key, lines);
    this.tokens += cost;
    return true;
  }

  /** In the order of the prompt. */
  shown(): Shown<T>[] {
    const groups = [...this.groups.values()];
    if (this.isAccount) groups.sort(([a], [b]) => (a && b ? inTime(a.item, b.item) : 0));
    return groups.flat().map(({ item, text, line }) => ({ item, text, line }));
  }

  lines(): string[] {
    return this.groups.size === 0 ? [] : [this.heading, ...this.shown().map(({ line }) => line)];
  }

  private line(item: T, text: string, above: Item | undefined): Line<T> {
    const line = lineOf(item, text, this.context, above);
    return { item, text, line, tokens: this.count(item, line, text) };
  }

  /** A token never runs on into a space, so a text's count serves again under another label. */
  private count(item: T, line: string, text: string): number {
    const start = line.lastIndexOf(` ${text} [`);
    let counted = this.counted.get(item);
    if (counted?.text !== text)
      this.counted.set(item, (counted = { text, tokens: countTokens(`${line.slice(start)}\n`) }));
    return countTokens(line.slice(0, start)) + counted.tokens;
  }
}
