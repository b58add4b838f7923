import { formatCitation, formatTime, toRecord, type EventRecord } from '@zaxy/eventloom';
import { extract, type Ledger, type MaybeReceived } from '@zaxy/projection';
import { originMark } from '@zaxy/projection/internal';
import { PassageTable } from '@zaxy/retrieval';
import { clip } from '@zaxy/text';
import { checkCount, MAX_LIMIT } from '../base/arguments.js';
import { presentOf } from '../base/present.js';
import { untrustedMark, type MaybeUntrusted } from '../base/untrusted.js';
import type { SessionContext } from '../context/context.js';
import { ERASED_BY } from '../context/history-indexer.js';
import { eventsAt, toLogEntry, type LogEntry } from './entry.js';
import { resolveCitation } from './resolve-citation.js';
import { toVersions, type FactVersion } from './versions.js';

export interface ShowOptions {
  /** How many neighbours to give on each side. Default: 3. */
  around?: number;
}

export interface Neighbour extends LogEntry {
  /** The speaker or the role of a turn; otherwise the kind of record. */
  role: string;
  text: string;
}

export interface Shown extends MaybeUntrusted, MaybeReceived {
  session_id: string;
  citation: string;
  event: EventRecord;
  /** For what was imported or received, that is before the event's timestamp. */
  happened_at: string;
  /** `erased` is a line that differs from its seal exactly as a recorded erasure says. */
  seal: 'intact' | 'erased' | 'broken';
  integrity_ok: boolean;
  /** The citations of the erasures that blanked all or part of it. */
  erased_by: string[];
  /** The fact that it asserted, and those that it ended. */
  fact: FactVersion | null;
  closed: FactVersion[];
  /** Its conversation, oldest first. For an event outside any, what was recorded around it. */
  before: Neighbour[];
  after: Neighbour[];
}

const NEIGHBOUR_LENGTH = 2000;

function neighbourSeqs(ledger: Ledger, seq: number, step: 1 | -1, count: number): number[] {
  const { conversationOf, previous, next, columns } = PassageTable.of(ledger);
  const chain = step > 0 ? next : previous;
  const move = (from: number): number => (conversationOf[seq] ? (chain[from] ?? 0) : from + step);
  const seqs: number[] = [];
  for (let at = move(seq); at > 0 && at <= ledger.upTo && seqs.length < count; at = move(at))
    if (columns.role[at]) seqs.push(at);
  return seqs.sort((a, b) => a - b);
}

async function neighbours(
  context: SessionContext,
  ledger: Ledger,
  seqs: number[],
): Promise<Neighbour[]> {
  return (await eventsAt(context, ledger, seqs)).map((event) => {
    const { speaker, role = event.type, text = '' } = extract(event).passage ?? {};
    return {
      ...toLogEntry(event, ledger),
      role: speaker ?? role,
      text: clip(text, NEIGHBOUR_LENGTH),
    };
  });
}

/** The event that a citation names, whether its seal holds, and what surrounds it. */
export async function show(
  context: SessionContext,
  citation: string,
  { around = 3 }: ShowOptions = {},
): Promise<Shown> {
  if (around !== 0) checkCount(around, 'around', MAX_LIMIT);
  return context.read(async (ledger) => {
    const event = await resolveCitation(context, citation);
    const { seq, erased, integrity_ok, citation: full } = toLogEntry(event, ledger);
    const versions = (seqs: number[]): Promise<FactVersion[]> =>
      toVersions(
        context,
        ledger,
        seqs.flatMap((each) => ledger.fact(each) ?? []),
        presentOf(ledger),
      );
    const { passage, from } = extract(event);
    const unerased = integrity_ok ? 'intact' : 'broken';
    return {
      session_id: context.id,
      citation: full,
      event: toRecord(event),
      happened_at: formatTime(passage?.date?.time ?? from),
      seal: erased ? 'erased' : unerased,
      integrity_ok,
      ...untrustedMark(ledger, seq),
      ...originMark(event),
      erased_by: ERASED_BY.all(ledger.map, seq).map((each) => formatCitation(context.id, each)),
      fact: (await versions([seq]))[0] ?? null,
      closed: await versions(ledger.closedBy(seq).map((fact) => fact.seq)),
      before: await neighbours(context, ledger, neighbourSeqs(ledger, seq, -1, around)),
      after: await neighbours(context, ledger, neighbourSeqs(ledger, seq, 1, around)),
    };
  });
}
