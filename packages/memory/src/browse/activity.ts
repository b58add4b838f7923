import { formatTime } from '@zaxy/eventloom';
import { PassageTable } from '@zaxy/retrieval';
import { KINDS } from '@zaxy/retrieval/internal';
import type { SessionContext } from '../context/context.js';
import type { Reading } from '../context/history-indexer.js';
import { summaryOfTalk, talksOf, type ConversationSummary } from './catalogue.js';
import { pageOf, type PageOptions } from './page.js';
import { costOf, readingsOf } from './readings.js';

/** What happened in a quarter of an hour. A reader adds those up to days in its own time zone. */
export type Quarter = [start: number, prompts: number, work: number, readings: number];

export interface Spending {
  /** Null for what was asked for outside a hook, and for a conversation in which nothing was said. */
  conversation: ConversationSummary | null;
  last_at: string;
  times: number;
  tokens: number;
}

export interface Activity {
  /** Oldest first. */
  quarters: Quarter[];
  readings: number;
  tokens: number;
  /** How many rows `spending` has in all. */
  total: number;
  /** By conversation, newest first. */
  spending: Spending[];
}

const QUARTER_MS = 15 * 60_000;

function quartersOf(
  { columns, lastSeq, conversationOf }: PassageTable,
  readings: readonly Reading[],
): Quarter[] {
  const quarters = new Map<number, Quarter>();
  const count = (time: number, column: 1 | 2 | 3): void => {
    const start = time - (time % QUARTER_MS);
    const quarter = quarters.get(start) ?? [start, 0, 0, 0];
    quarter[column]++;
    quarters.set(start, quarter);
  };
  for (let seq = 1; seq <= lastSeq; seq++) {
    const kind = columns.kind[seq];
    if (kind === KINDS.prompt) count(columns.time[seq] ?? 0, 1);
    else if (conversationOf[seq] || (kind && kind !== KINDS.commit))
      count(columns.time[seq] ?? 0, 2);
  }
  for (const { time } of readings) count(time, 3);
  return [...quarters.values()].sort((a, b) => a[0] - b[0]);
}

export function activity(context: SessionContext, options: PageOptions = {}): Promise<Activity> {
  return context.read(async (ledger) => {
    const readings = readingsOf(ledger);
    const talks = new Map([...talksOf(ledger).values()].map((talk) => [talk.code, talk]));
    const groups = new Map<number, Reading[]>();
    for (const reading of readings.toReversed()) {
      const code = talks.has(reading.code) ? reading.code : 0;
      if (!groups.has(code)) groups.set(code, []);
      groups.get(code)?.push(reading);
    }
    const spending: Spending[] = [];
    for (const [code, own] of pageOf([...groups], options, 8)) {
      const talk = talks.get(code);
      spending.push({
        conversation: talk ? await summaryOfTalk(context, ledger, talk) : null,
        last_at: formatTime(own[0]?.time ?? 0),
        times: own.length,
        tokens: costOf(own),
      });
    }
    const quarters = quartersOf(PassageTable.of(ledger), readings);
    return {
      quarters,
      readings: readings.length,
      tokens: costOf(readings),
      total: groups.size,
      spending,
    };
  });
}
