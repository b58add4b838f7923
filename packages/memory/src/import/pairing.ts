import { storedText } from '@zaxy/agents';
import { CLIENTS } from '@zaxy/capture/internal';
import { MASK, maskSecrets, tryParseTime, type EventDraft, type EventLog } from '@zaxy/eventloom';
import { ERASED_TURNS, spokenText, streamOf, unpairedTurns, type Ledger } from '@zaxy/projection';
import type { TurnTrace } from '@zaxy/projection';
import { readPrompt } from '@zaxy/projection/internal';

interface Spoken {
  draft: EventDraft;
  text: string;
}

const toSpoken = (draft: EventDraft): Spoken => ({ draft, text: storedText(draft) ?? '' });

/** Less than this around its masks, and a stored text would fit any other. */
const MIN_UNMASKED_LENGTH = 6;

/** Whether `stored` is the record as some release masked it: a mask stands for any text. */
function isMaskingOf(stored: string, { draft, text }: Spoken): boolean {
  const [first = '', ...parts] = stored.split(MASK);
  const [said = '', last] = [spokenText(draft), parts.pop()];
  if (last === undefined) return stored === said;
  if (stored.replaceAll(MASK, '').length < MIN_UNMASKED_LENGTH) return false;
  return [said, text].some((whole) => {
    let at = whole.startsWith(first) ? first.length : Infinity;
    for (const part of parts) {
      const found = whole.indexOf(part, at + 1);
      at = found < 0 ? Infinity : found + part.length;
    }
    return at < whole.length - last.length && whole.endsWith(last);
  });
}

/** Which record a hook stored as one of `texts`. -1 when there is none. */
function indexOfStored(texts: readonly string[], records: readonly Spoken[]): number {
  const masked = texts.map(maskSecrets);
  const same = records.findIndex(({ text }) => masked.includes(text));
  return same >= 0
    ? same
    : records.findIndex((each) => texts.some((text) => isMaskingOf(text, each)));
}

/** Words near which release 0.1 masked what is now kept, so that its copy may be the shorter one. */
const ONCE_MASKED = /pass|secret|token|key|credential|cookie/i;

/** A hook runs within moments of the time that the transcript gives its turn. */
const SAME_MOMENT_MS = 10_000;

/** An erased turn is the record of its length that is nearest in time. -1 when there is none. */
function nearestTo(
  trace: TurnTrace,
  records: readonly Spoken[],
  withinMs = Infinity,
  fits = (text: string): boolean => text.length === trace.length,
): number {
  const distances = records.map(({ draft, text }) =>
    fits(text) ? Math.abs((tryParseTime(draft.payload.observed_at) ?? 0) - trace.at) : Infinity,
  );
  const nearest = Math.min(...distances);
  return nearest < withinMs ? distances.indexOf(nearest) : -1;
}

function byStream(drafts: readonly EventDraft[]): EventDraft[][] {
  const streams = new Map<string, EventDraft[]>();
  for (const draft of drafts) {
    const { conversation } = draft.payload;
    if (typeof conversation !== 'string' || spokenText(draft) === undefined) continue;
    const name = `${draft.type} ${draft.actor} ${conversation} ${String(draft.payload.form === 'plan')}`;
    if (streams.get(name)?.push(draft) === undefined) streams.set(name, [draft]);
  }
  return [...streams.values()];
}

async function pairStream(
  drafts: readonly EventDraft[],
  traces: readonly TurnTrace[],
  log: EventLog,
): Promise<[EventDraft, number][]> {
  const left = drafts.map(toSpoken);
  const events = await log.get(traces.map(({ seq }) => ({ seq })));
  const pairs: [EventDraft, number][] = [];
  const take = (at: number, { seq }: TurnTrace): void => {
    for (const { draft } of at < 0 ? [] : left.splice(at, 1)) pairs.push([draft, seq]);
  };

  const erased: TurnTrace[] = [];
  traces.forEach((trace, index) => {
    const event = events[index];
    const words = event && spokenText(event);
    if (!words) return void erased.push(trace);
    // Older hooks stored a prompt with what the client had put around it.
    const typed = event.actor === 'user' ? readPrompt(words).text : words;
    take(indexOfStored([words, typed], left), trace);
  });
  for (const trace of erased) {
    const at = nearestTo(trace, left);
    const mayFit = (text: string): boolean =>
      text.length < trace.length || text.includes(MASK) || ONCE_MASKED.test(text);
    take(at >= 0 ? at : nearestTo(trace, left, SAME_MOMENT_MS, mayFit), trace);
  }
  return pairs;
}

const REPEATED_BY_FORKS = new Set<unknown>(
  CLIENTS.flatMap(({ transcripts: its }) => (its?.forksRepeatRecords ? its.format.name : [])),
);

/** A fork that repeats its parent's records under its own name may be read first. */
function pairAcrossStreams(
  drafts: readonly EventDraft[],
  erased: readonly TurnTrace[],
  pairs: Map<EventDraft, number>,
): void {
  const paired = new Set(pairs.values());
  const traces = erased.filter(({ seq }) => !paired.has(seq));
  if (traces.length === 0) return;
  const left = drafts
    .filter((draft) => REPEATED_BY_FORKS.has(draft.payload.source) && !pairs.has(draft))
    .map(toSpoken);
  for (const trace of traces) {
    const at = nearestTo(trace, left, SAME_MOMENT_MS);
    for (const { draft } of at < 0 ? [] : left.splice(at, 1)) pairs.set(draft, trace.seq);
  }
}

/** The transcript records that a hook has stored already, each with the hook's event. Those `taken` are passed over. */
export async function pairWithHooks(
  drafts: readonly EventDraft[],
  ledger: Ledger,
  log: EventLog,
  taken: ReadonlySet<number> = new Set(),
): Promise<Map<EventDraft, number>> {
  const unpaired = (stream: string): TurnTrace[] =>
    unpairedTurns(ledger.map, stream).filter(({ seq }) => !taken.has(seq));
  const pairs: [EventDraft, number][] = [];
  for (const stream of byStream(drafts)) {
    const traces = unpaired(streamOf(stream[0] as EventDraft));
    if (traces.length > 0) pairs.push(...(await pairStream(stream, traces, log)));
  }
  const all = new Map(pairs);
  pairAcrossStreams(drafts, unpaired(ERASED_TURNS), all);
  return all;
}
