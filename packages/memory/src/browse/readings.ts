import { formatCitation, formatTime } from '@zaxy/eventloom';
import { textField, type Ledger } from '@zaxy/projection';
import type { SessionContext } from '../context/context.js';
import { READINGS, type Reading } from '../context/history-indexer.js';
import { eventsAt, summaryOf } from '../history/entry.js';

/** One time that memory was put before an agent. */
export interface Told {
  citation: string;
  at: string;
  /** A hook's `start`, `resume`, `compact`, `subagent`, `prompt` or `tool`. Otherwise it was `asked` for. */
  occasion: string;
  query: string | null;
  /** Null in a record from before the cost was noted. */
  tokens: number | null;
  /** How many lines of personal memory it had besides. */
  personal: number;
  /** The events that it cited, as they read now. */
  cited: { citation: string; type: string; summary: string }[];
}

export function readingsOf(ledger: Ledger): Reading[] {
  return READINGS.all(ledger.map, '').filter(({ seq }) => !ledger.untrusted(seq));
}

export async function readTold(
  context: SessionContext,
  ledger: Ledger,
  { seq, time, tokens }: Reading,
): Promise<Told[]> {
  const [event] = await eventsAt(context, ledger, [seq]);
  if (!event) return [];
  const { payload } = event;
  const seqs = (Array.isArray(payload.seqs) ? payload.seqs : []).map(Number);
  const cited = await eventsAt(
    context,
    ledger,
    seqs.filter((each) => each > 0 && each < seq),
  );
  return [
    {
      citation: formatCitation(context.id, event),
      at: formatTime(time),
      occasion: textField(payload, 'occasion') ?? 'asked',
      query: textField(payload, 'query') ?? null,
      tokens: tokens ?? null,
      personal: Number(payload.personal) || 0,
      cited: cited.map((each) => ({
        citation: formatCitation(context.id, each),
        type: each.type,
        summary: summaryOf(each),
      })),
    },
  ];
}

export const costOf = (readings: readonly Reading[]): number =>
  readings.reduce((sum, { tokens = 0 }) => sum + tokens, 0);
