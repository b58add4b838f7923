import { tryParseTime, type EventDraft, type EventLog } from '@zaxy/eventloom';
import { spokenText, streamOf, unpairedTurns } from '@zaxy/projection';
import type { Ledger, TurnTrace } from '@zaxy/projection';
import { storedText } from './turns.js';

function byStream(drafts: readonly EventDraft[]): EventDraft[][] {
  const streams = new Map<string, EventDraft[]>();
  for (const draft of drafts) {
    const { conversation } = draft.payload;
    if (typeof conversation !== 'string' || spokenText(draft) === undefined) continue;
    const name = `${draft.type} ${draft.actor} ${conversation}`;
    if (streams.get(name)?.push(draft) === undefined) streams.set(name, [draft]);
  }
  return [...streams.values()];
}

async function pairStream(
  drafts: readonly EventDraft[],
  traces: readonly TurnTrace[],
  log: EventLog,
): Promise<[EventDraft, number][]> {
  const left = drafts.map((draft) => ({ draft, text: storedText(draft) ?? '' }));
  const lengths = new Set(left.map(({ text }) => text.length));
  const possible = traces.filter(({ length }) => lengths.has(length));
  const events = await log.get(possible.map(({ seq }) => ({ seq })));
  const pairs: [EventDraft, number][] = [];
  const take = (at: number, { seq }: TurnTrace): void => {
    for (const { draft } of at < 0 ? [] : left.splice(at, 1)) pairs.push([draft, seq]);
  };

  const erased: TurnTrace[] = [];
  possible.forEach((trace, index) => {
    const event = events[index];
    const words = event && spokenText(event);
    if (words)
      take(
        left.findIndex(({ text }) => text === words),
        trace,
      );
    else erased.push(trace);
  });
  // An erased turn is the record of its length that is nearest in time.
  for (const trace of erased) {
    const distances = left.map(({ draft, text }) =>
      text.length === trace.length
        ? Math.abs((tryParseTime(draft.payload.observed_at) ?? 0) - trace.at)
        : Infinity,
    );
    const nearest = Math.min(...distances);
    if (nearest < Infinity) take(distances.indexOf(nearest), trace);
  }
  return pairs;
}

/** The transcript records that a hook has stored already, each with the hook's event. */
export async function pairWithHooks(
  drafts: readonly EventDraft[],
  ledger: Ledger,
  log: EventLog,
): Promise<Map<EventDraft, number>> {
  const pairs: [EventDraft, number][] = [];
  for (const stream of byStream(drafts)) {
    const traces = unpairedTurns(ledger.map, streamOf(stream[0] as EventDraft));
    if (traces.length > 0) pairs.push(...(await pairStream(stream, traces, log)));
  }
  return new Map(pairs);
}
