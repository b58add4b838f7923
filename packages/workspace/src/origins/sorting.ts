import { sha256, vouchersOf, type LogEvent } from '@zaxy/eventloom';

/** Sequence numbers, both included. */
export type Range = [first: number, last: number];

export interface Sorted {
  /** The events that were not recorded here, in order. */
  foreign: Range[];
  /** The file's last event. Those after it are appended here. */
  last?: Pick<LogEvent, 'seq' | 'hash' | 'position'>;
  /** The fingerprints of rules that were recorded here, and that the file lacks or has altered. */
  lostRules: string[];
}

/** What an event says. */
export type Content = Pick<LogEvent, 'timestamp' | 'type' | 'actor' | 'payload'>;

export const ALL_OWN: Sorted = { foreign: [], lostRules: [] };

const RULE_MARK = 'r';
const isRule = (fingerprint: string): boolean => fingerprint.startsWith(RULE_MARK);

export function isWithin(ranges: readonly Range[], seq: number): boolean {
  let [low, high] = [0, ranges.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((ranges[middle]?.[1] ?? 0) < seq) low = middle + 1;
    else high = middle;
  }
  return (ranges[low]?.[0] ?? Infinity) <= seq;
}

/**
 * Names events by what they say, since a merge or a repair gives them other numbers and hashes. A
 * repeat gets a name of its own, so that nobody can revive a retired rule by copying its line.
 */
export function fingerprinter(): (event: Content) => string {
  const counts = new Map<string, number>();
  return ({ timestamp, type, actor, payload }) => {
    const digest = sha256(JSON.stringify([timestamp, type, actor, payload])).slice(0, 32);
    const repeats = counts.get(digest) ?? 0;
    counts.set(digest, repeats + 1);
    return `${type === 'rule.declared' ? RULE_MARK : ''}${digest}${repeats || ''}`;
  };
}

/** The fingerprints of the events that were recorded here, in a file that was sorted before. */
export function ownAmong(events: Iterable<LogEvent>, { foreign, last }: Sorted): string[] {
  const fingerprintOf = fingerprinter();
  const [before, after]: [string[], string[]] = [[], []];
  let [newest, isAsSorted] = [0, !last];
  for (const event of events) {
    const fingerprint = fingerprintOf(event);
    if (isAsSorted) after.push(fingerprint);
    else if (event.seq > newest && !isWithin(foreign, event.seq)) before.push(fingerprint);
    newest = Math.max(newest, event.seq);
    isAsSorted ||= event.position === last?.position && event.hash === last.hash;
  }
  // In a file that was rewritten since, the numbers mean nothing.
  return isAsSorted ? [...before, ...after] : [];
}

/** Any event whose fingerprint is not among `own` is foreign. The file should have those `expected`. */
export function sortEvents(
  events: Iterable<LogEvent>,
  own: ReadonlySet<string>,
  expected: readonly string[],
): Sorted {
  const fingerprintOf = fingerprinter();
  const lost = new Set(expected.filter(isRule));
  const ownRules = new Map<number, string>();
  const foreign: Range[] = [];
  let [newest, last]: [number, LogEvent?] = [0];
  for (const event of events) {
    const { seq } = event;
    const fingerprint = fingerprintOf(event);
    // Where a merge has repeated a number, the index takes the first event that has it.
    const isIndexed = seq > newest;
    [newest, last] = [Math.max(newest, seq), event];
    if (own.has(fingerprint)) {
      if (isIndexed && isRule(fingerprint)) {
        lost.delete(fingerprint);
        ownRules.set(seq, fingerprint);
      }
      continue;
    }
    for (const erased of vouchersOf(event)) {
      const rule = ownRules.get(erased.seq);
      if (rule) lost.add(rule);
    }
    if (!isIndexed) continue;
    const range = foreign.at(-1);
    if (range?.[1] === seq - 1) range[1] = seq;
    else foreign.push([seq, seq]);
  }
  const end = last && { seq: last.seq, hash: last.hash, position: last.position };
  return { foreign, last: end, lostRules: [...lost] };
}
