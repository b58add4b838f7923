import { formatCitation, type LogEvent } from '@zaxy/eventloom';
import { extract, textField, type Ledger } from '@zaxy/projection';
import { PassageTable } from '@zaxy/retrieval';
import { clip, singleLine } from '@zaxy/text';
import { checkCount } from '../arguments.js';
import type { SessionContext } from '../context.js';

export interface LogEntry {
  session_id: string;
  seq: number;
  hash: string;
  citation: string;
  timestamp: string;
  type: string;
  actor: string;
  summary: string;
  integrity_ok: boolean;
}

export interface LogOptions {
  /** Default: 20. */
  limit?: number;
}

const MAX_ENTRIES = 100_000;
const SUMMARY_LENGTH = 160;

export function toLogEntry(event: LogEvent, ledger: Ledger): LogEntry {
  const { seq, hash, timestamp, type, actor, payload } = event;
  const text =
    extract(event).passage?.text ??
    textField(payload, 'query', 'entity_name', 'summary', 'reason', 'root', 'source');
  return {
    session_id: ledger.session,
    seq,
    hash,
    citation: formatCitation(ledger.session, event),
    timestamp,
    type,
    actor,
    summary: clip(singleLine(clip(text ?? '', 4 * SUMMARY_LENGTH)), SUMMARY_LENGTH),
    integrity_ok: ledger.isIntact(event),
  };
}

/** The newest events, newest first. */
export function log(
  context: SessionContext,
  options: LogOptions = {},
): Promise<{ entries: LogEntry[] }> {
  const limit = checkCount(options.limit ?? 20, 'limit', MAX_ENTRIES);
  return context.read(async (ledger) => {
    const table = PassageTable.of(ledger);
    const locators = Array.from({ length: Math.min(limit, ledger.upTo) }, (_, back) =>
      table.locate(ledger.upTo - back),
    );
    const events = await context.log.get(locators);
    return { entries: events.flatMap((event) => (event ? toLogEntry(event, ledger) : [])) };
  });
}
