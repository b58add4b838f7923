import { renderGroup, type Item, type LineContext } from './lines.js';
import { countTokens } from './tokens.js';

export interface Entry<T extends Item> {
  item: T;
  /** Inert already. */
  text: string;
}

const inTime = ({ item: a }: Entry<Item>, { item: b }: Entry<Item>): number =>
  a.validFrom - b.validFrom || a.event.seq - b.event.seq;

/** A heading and its lines, which knows what it costs. No token spans a line break here. */
export class Section<T extends Item> {
  tokens = 0;
  private readonly groups = new Map<string | number, Group<T>>();
  private readonly counts = new Map<string, number>();

  /** With `isAccount`, the lines of one conversation stand together, and all in order of time. */
  constructor(
    private readonly heading: string,
    private readonly context: LineContext,
    private readonly isAccount = false,
  ) {}

  /** Adds an item's line, or changes its text, if that takes no more than `room` further tokens. */
  put(entry: Entry<T>, room: number): boolean {
    const { passage, event } = entry.item;
    const key = (this.isAccount ? passage.conversation : undefined) ?? event.seq;
    const old = this.groups.get(key);
    const others = old?.entries.filter(({ item }) => item !== entry.item) ?? [];
    const entries = [...others, entry].sort(inTime);
    const lines = renderGroup(entries, this.context);
    const tokens = lines.reduce((sum, line) => sum + this.count(line), 0);
    const cost = tokens - (old?.tokens ?? 0) + (this.tokens === 0 ? this.count(this.heading) : 0);
    if (cost > room) return false;
    this.groups.set(key, { entries, lines, tokens });
    this.tokens += cost;
    return true;
  }

  /** In the order of the prompt. */
  shown(): (Entry<T> & { line: string })[] {
    const groups = [...this.groups.values()];
    if (this.isAccount) groups.sort(({ entries: [a] }, { entries: [b] }) => (a && b ? inTime(a, b) : 0));
    return groups.flatMap(({ entries, lines }) =>
      entries.map((entry, at) => ({ ...entry, line: lines[at] ?? '' })),
    );
  }

  lines(): string[] {
    return this.groups.size === 0 ? [] : [this.heading, ...this.shown().map(({ line }) => line)];
  }

  private count(line: string): number {
    const tokens = this.counts.get(line) ?? countTokens(`${line}\n`);
    this.counts.set(line, tokens);
    return tokens;
  }
}

interface Group<T extends Item> {
  entries: Entry<T>[];
  lines: string[];
  tokens: number;
}
