import { setTimeout as pause } from 'node:timers/promises';
import { tryParseTime, type LogEvent } from '@zaxy/eventloom';
import { checkCount, endOf, optionalTime, type TimeArgument } from '../base/arguments.js';
import type { SessionContext } from '../context/context.js';
import { eventsBetween, toLogEntry, type LogEntry } from './entry.js';
import { textFinder } from './payload-text.js';

export interface LogFilter {
  /** Any of these. `task` and `task.*` both cover `task.proposed`. */
  type?: string | readonly string[];
  actor?: string;
  /** Recorded at or after this time. */
  since?: TimeArgument;
  /** Recorded at or before this time. A bare date includes that whole day. */
  until?: TimeArgument;
  /** Anywhere in the payload, in any letter case. */
  text?: string;
}

export interface LogOptions extends LogFilter {
  /** Default: 20. */
  limit?: number;
  /** Only events before this one. Pass a page's `next_before_seq` to get the next. */
  beforeSeq?: number;
  /** Only events after this one. Pass a page's `head_seq` to get what is new. */
  afterSeq?: number;
}

export interface LogPage {
  entries: LogEntry[];
  /** The log's last event when the page was read; 0 for an empty log. */
  head_seq: number;
  /** Null once nothing older is left to read. With a filter, the next page may be empty. */
  next_before_seq: number | null;
}

export interface FollowOptions extends LogFilter {
  afterSeq: number;
  signal?: AbortSignal;
}

const MAX_ENTRIES = 100_000;
/** The log is read backwards in stretches that grow to this many events. */
const MAX_STRETCH = 8192;
const FOLLOW_INTERVAL_MS = 200;

export function toTest(filter: LogFilter): (event: LogEvent) => boolean {
  const families = [filter.type ?? []].flat().map((type) => `${type.replace(/\.?\*?$/, '')}.`);
  const actor = filter.actor?.toLowerCase();
  const [since, until] = [optionalTime(filter.since, 'since'), endOf(filter.until, 'until')];
  const find = filter.text === undefined ? undefined : textFinder(filter.text);
  const inTime = (time = NaN): boolean => time >= (since ?? time) && time <= (until ?? time);
  return (event) =>
    (families.length === 0 || families.some((family) => `${event.type}.`.startsWith(family))) &&
    (actor === undefined || event.actor.toLowerCase() === actor) &&
    ((since ?? until) === undefined || inTime(tryParseTime(event.timestamp))) &&
    (!find || find(event.payload).length > 0);
}

function checkSeq(value: number | undefined, name: string): number | undefined {
  return value === undefined || value === 0
    ? value
    : checkCount(value, name, Number.MAX_SAFE_INTEGER);
}

/** A page of events, newest first. */
export async function log(context: SessionContext, options: LogOptions = {}): Promise<LogPage> {
  const limit = checkCount(options.limit ?? 20, 'limit', MAX_ENTRIES);
  const before = checkSeq(options.beforeSeq, 'before_seq') ?? Infinity;
  const after = checkSeq(options.afterSeq, 'after_seq') ?? 0;
  const passes = toTest(options);
  return context.read(async (ledger) => {
    const entries: LogEntry[] = [];
    let to = Math.min(ledger.upTo, before - 1);
    for (let size = limit; to > after && entries.length < limit; size *= 4) {
      const from = Math.max(after + 1, to - Math.min(size, MAX_STRETCH) + 1);
      const wanted = limit - entries.length;
      const newest: LogEvent[] = [];
      for await (const event of eventsBetween(context, ledger, from, to)) {
        if (passes(event) && newest.push(event) > wanted) newest.shift();
      }
      for (const event of newest.reverse()) entries.push(toLogEntry(event, ledger));
      to = from - 1;
    }
    const last = entries.length === limit ? (entries.at(-1)?.seq ?? 0) : 0;
    return { entries, head_seq: ledger.upTo, next_before_seq: last > after + 1 ? last : null };
  });
}

/** Each event after `afterSeq` as it arrives, oldest first, until the signal aborts. */
export async function* follow(
  context: SessionContext,
  { afterSeq, signal, ...filter }: FollowOptions,
): AsyncGenerator<LogEntry> {
  for (let seen = afterSeq; !signal?.aborted;) {
    const stretch = { afterSeq: seen, beforeSeq: seen + MAX_STRETCH + 1, limit: MAX_STRETCH };
    const { entries, head_seq: head } = await log(context, { ...filter, ...stretch });
    yield* entries.reverse();
    seen = Math.min(head, seen + MAX_STRETCH);
    if (seen === head) await pause(FOLLOW_INTERVAL_MS);
  }
}
