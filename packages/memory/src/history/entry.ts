import { formatCitation, sealHolds, vouchersOf, type LogEvent } from '@zaxy/eventloom';
import { extract, textField, type Ledger, type MaybeReceived } from '@zaxy/projection';
import {
  ACTIVITY_EVENTS,
  NAMING_EVENT,
  originMark,
  originOf,
  PRIVATE_EVENT,
} from '@zaxy/projection/internal';
import { PassageTable } from '@zaxy/retrieval';
import { clip, singleLine } from '@zaxy/text';
import { counted } from '../base/counted.js';
import { untrustedMark, type MaybeUntrusted } from '../base/untrusted.js';
import type { SessionContext } from '../context/context.js';

/** An event in one line. */
export interface LogEntry extends MaybeUntrusted, MaybeReceived {
  session_id: string;
  seq: number;
  hash: string;
  citation: string;
  timestamp: string;
  type: string;
  actor: string;
  summary: string;
  /** Whether the event is as it was sealed, or as a recorded erasure left it. */
  integrity_ok: boolean;
  /** Whether an erasure blanked all or part of its payload. */
  erased: boolean;
}

const SUMMARY_LENGTH = 160;
const SUMMARY_FIELDS = ['query', 'entity_name', 'summary', 'reason', 'name', 'root', 'source'];

function retiredDocument({ type, payload }: LogEvent): string | undefined {
  const path = type === 'document.indexed' ? textField(payload, 'path') : undefined;
  return path && `${path} is retired`;
}

function bookkeeping(event: LogEvent): string | undefined {
  const { type, payload } = event;
  if (type === NAMING_EVENT) return `${counted([payload.seqs].flat().length, 'event')} shared`;
  if (ACTIVITY_EVENTS.has(type) && typeof payload.tokens === 'number' && !payload.query)
    return `${counted(payload.tokens, 'token')} given to an agent`;
  if (type === PRIVATE_EVENT) return `${textField(payload, 'citation') ?? ''} is private`;
  const ended = originOf(event)?.ends.length;
  const reason = textField(payload, 'reason');
  return ended ? `retires ${counted(ended, 'record')}${reason ? `: ${reason}` : ''}` : undefined;
}

export function summaryOf(event: LogEvent): string {
  const erased = vouchersOf(event).map(({ seq }) => `e${seq}`);
  const text =
    erased.length > 0
      ? `erased from ${erased.join(', ')}`
      : (extract(event).passage?.text ??
        retiredDocument(event) ??
        bookkeeping(event) ??
        textField(event.payload, ...SUMMARY_FIELDS) ??
        '');
  return clip(singleLine(clip(text, 4 * SUMMARY_LENGTH)), SUMMARY_LENGTH);
}

export function toLogEntry(event: LogEvent, ledger: Ledger): LogEntry {
  const { seq, hash, timestamp, type, actor } = event;
  const sealed = sealHolds(event);
  // A repair seals what an erasure left, so a seal that holds does not rule one out.
  const erased = sealed ? ledger.wasErased(seq) : ledger.isIntact(event);
  return {
    session_id: ledger.session,
    seq,
    hash,
    citation: formatCitation(ledger.session, event),
    timestamp,
    type,
    actor,
    summary: summaryOf(event),
    integrity_ok: sealed || erased,
    erased,
    ...untrustedMark(ledger, seq),
    ...originMark(event),
  };
}

/** The events with these sequence numbers, less any that the log cannot read. */
export async function eventsAt(
  { log }: SessionContext,
  ledger: Ledger,
  seqs: readonly number[],
): Promise<LogEvent[]> {
  const table = PassageTable.of(ledger);
  const events = await log.get(seqs.map((seq) => table.locate(seq)));
  return events.filter((event) => event !== undefined);
}

/** Streams a stretch of the log. Unreadable lines are passed over: `verify` reports them. */
export function eventsBetween(
  { log }: SessionContext,
  ledger: Ledger,
  fromSeq: number,
  toSeq: number,
): AsyncIterable<LogEvent> {
  const from = PassageTable.of(ledger).locate(fromSeq);
  return log.read({ from, toSeq, onDamage: () => undefined });
}
