import { invalidRequest, tryParseTime } from '@zaxy/eventloom';
import type { Fact, Ledger } from '@zaxy/projection';
import { checkCount } from '../base/arguments.js';
import { presentOf } from '../base/present.js';
import type { SessionContext } from '../context/context.js';
import { eventsAt, eventsBetween, toLogEntry, type LogEntry } from './entry.js';
import { resolvePoint } from './refs.js';
import { statedFacts, toVersions, type FactVersion } from './versions.js';

/** Each end is a sequence number or a point, and defaults to that end of the log. */
export interface DiffOptions {
  /** The first and the last event to include. */
  fromSeq?: number;
  toSeq?: number;
  /** Refs, citations, sequence numbers or times: what came after `from`, up to and with `to`. */
  from?: string;
  to?: string;
  /** The most events to list. Default: 1,000. The facts are always complete. */
  limit?: number;
}

export interface Diff {
  session_id: string;
  from_seq: number;
  to_seq: number;
  /** The events, oldest first. */
  added: LogEntry[];
  /** Whether the range holds more events than `added` lists. */
  truncated: boolean;
  facts: {
    added: FactVersion[];
    changed: { before: FactVersion; after: FactVersion }[];
    /** Invalidated or expired, with nothing in their place. */
    retired: FactVersion[];
  };
}

/** The last event known at one end of the range, and the time there. */
interface End {
  seq: number;
  time: number;
}

const MAX_EVENTS = 100_000;

async function endAt(
  context: SessionContext,
  ledger: Ledger,
  point: string | number,
): Promise<End> {
  if (typeof point === 'string' && point !== 'HEAD') {
    const { event, time } = await resolvePoint(context, ledger, point);
    return { seq: event?.seq ?? 0, time };
  }
  if (typeof point === 'string' || point > ledger.upTo)
    return { seq: ledger.upTo, time: presentOf(ledger) };
  const [event] = await eventsAt(context, ledger, point > 0 ? [point] : []);
  return { seq: point, time: tryParseTime(event?.timestamp) ?? 0 };
}

async function factChanges(
  context: SessionContext,
  known: Ledger,
  start: End,
  end: End,
): Promise<Diff['facts']> {
  const facts = statedFacts(known);
  const stated = facts.filter(({ seq }) => seq > start.seq);
  const endedInRange = ({ seq }: Fact): boolean => {
    const ending = known.ending(seq);
    if (!ending || ending.bySeq !== null) return (ending?.bySeq ?? 0) > start.seq;
    return ending.at <= end.time && (ending.at > start.time || seq > start.seq);
  };
  const [fresh, ended] = [
    await toVersions(context, known, stated, end.time),
    await toVersions(context, known, facts.filter(endedInRange), end.time),
  ];
  const freshBySeq = new Map(fresh.map((version) => [version.seq, version]));
  const changed = ended.flatMap((before) => {
    const after = freshBySeq.get(before.ended_by?.seq ?? 0);
    return after ? { before, after } : [];
  });
  const replacements = new Set(changed.map(({ after }) => after));
  return {
    added: fresh.filter((version) => !replacements.has(version)),
    changed: changed.sort((a, b) => a.after.seq - b.after.seq),
    retired: ended.filter((version) => !freshBySeq.has(version.ended_by?.seq ?? 0)),
  };
}

function checkEnds({ from, to, fromSeq, toSeq }: DiffOptions): void {
  if (fromSeq !== undefined) checkCount(fromSeq, 'from_seq', Number.MAX_SAFE_INTEGER);
  if (toSeq !== undefined) checkCount(toSeq, 'to_seq', Number.MAX_SAFE_INTEGER);
  if ((from !== undefined && fromSeq) || (to !== undefined && toSeq))
    throw invalidRequest('One end of the range is given twice.', 'Give each end once.');
  if (fromSeq && toSeq && fromSeq > toSeq) throw backwards();
}

function backwards(): Error {
  return invalidRequest('The range ends before it begins.', 'Give the earlier end first.');
}

/** The events in a range, and what they did to the facts. */
export async function diff(context: SessionContext, options: DiffOptions = {}): Promise<Diff> {
  checkEnds(options);
  const limit = checkCount(options.limit ?? 1000, 'limit', MAX_EVENTS);
  return context.read(async (ledger) => {
    const start = await endAt(context, ledger, options.from ?? (options.fromSeq ?? 1) - 1);
    const end = await endAt(context, ledger, options.to ?? options.toSeq ?? 'HEAD');
    if (start.seq > end.seq) throw backwards();
    const last = Math.min(end.seq, start.seq + limit);
    const added: LogEntry[] = [];
    for await (const event of eventsBetween(context, ledger, start.seq + 1, last))
      added.push(toLogEntry(event, ledger));
    return {
      session_id: context.id,
      from_seq: start.seq + 1,
      to_seq: end.seq,
      added,
      truncated: last < end.seq,
      facts: await factChanges(context, ledger.asKnownAt(end.seq), start, end),
    };
  });
}
