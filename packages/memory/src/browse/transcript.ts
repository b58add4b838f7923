import { ZaxyError } from '@zaxy/eventloom';
import { PassageTable } from '@zaxy/retrieval';
import { labelCode } from '@zaxy/retrieval/internal';
import type { SessionContext } from '../context/context.js';
import { eventsAt } from '../history/entry.js';
import { summaryOfTalk, talksOf, type ConversationSummary } from './catalogue.js';
import { readingsOf, readTold, type Told } from './readings.js';
import { toStep, type Step } from './step.js';

export type Entry = Step | ({ kind: 'memory'; seq: number } & Told);

export interface Transcript {
  conversation: ConversationSummary;
  /** From 1. */
  page: number;
  pages: number;
  /** In the order in which they happened. */
  entries: Entry[];
}

export interface TranscriptOptions {
  page?: number;
  /** Without `page`: the page that holds this event. */
  atSeq?: number;
}

const PAGE_ENTRIES = 500;

export function transcript(
  context: SessionContext,
  id: string,
  options: TranscriptOptions = {},
): Promise<Transcript> {
  return context.read(async (ledger) => {
    const code = labelCode(id);
    const talk = [...talksOf(ledger).values()].find((each) => each.code === code);
    if (!talk)
      throw new ZaxyError(
        'not_found',
        `The session ${context.id} has no turn of that conversation.`,
        {
          remediation: 'It may have been erased, or have ended before anything was said.',
        },
      );
    const { time } = PassageTable.of(ledger).columns;
    const readings = new Map(
      readingsOf(ledger)
        .filter((each) => each.code === code)
        .map((each) => [each.seq, each]),
    );
    const all = [...talk.seqs, ...readings.keys()].sort(
      (a, b) => (time[a] ?? 0) - (time[b] ?? 0) || a - b,
    );
    const pages = Math.ceil(all.length / PAGE_ENTRIES);
    const holding = Math.floor(all.indexOf(options.atSeq ?? 0) / PAGE_ENTRIES) + 1;
    const page = Math.max(1, Math.min(pages, options.page ?? holding));
    const entries: Entry[] = [];
    for (const event of await eventsAt(
      context,
      ledger,
      all.slice((page - 1) * PAGE_ENTRIES, page * PAGE_ENTRIES),
    )) {
      const { seq } = event;
      const reading = readings.get(seq);
      if (!reading) entries.push(...toStep(ledger, event));
      else
        for (const told of await readTold(context, ledger, reading))
          entries.push({ kind: 'memory', seq, ...told });
    }
    return { conversation: await summaryOfTalk(context, ledger, talk), page, pages, entries };
  });
}
