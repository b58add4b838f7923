import { digest, holdsAt } from '@zaxy/projection';
import { lessonId, type Lesson } from '../base/lesson.js';
import type { Reader } from '../base/reader.js';
import { groupBy, newestFirst, onePerConversation, weigher } from '../base/sighting.js';
import { QUOTED, REQUESTS, STATED, type Request, type Settled } from '../base/tables.js';
import { isScripted } from '../base/scripted.js';
import { habitsOf, LEAST_CONVERSATIONS } from './habits.js';
import { statedIn } from './stated.js';

const [READ_REQUESTS, READ_STATED] = [1000, 300];
const HALF_LIFE = 40;
/** Saying that it is for good counts as much as asking in so many conversations. */
const STATED_WEIGHT = 3;
const CITED_REQUESTS = 4;

/** By this a dismissal knows a habit again, should it come to be grouped under other words. */
export const sentenceKey = (text: string): string => digest(text);

/** What the user has asked for, and the rules that hold. Newest first. */
export function standingRequests(reader: Reader): Request[] {
  const { ledger, at } = reader;
  const scripted = new Map<number, boolean>();
  const stands = ({ seq, talk, isRule }: Request): boolean => {
    const rule = isRule && ledger.fact(seq);
    if (!scripted.has(talk)) scripted.set(talk, isScripted(reader, seq));
    return rule ? holdsAt(rule, at) : !scripted.get(talk);
  };
  return [
    ...reader.newest(REQUESTS, READ_REQUESTS),
    ...reader.newest(REQUESTS, READ_STATED, STATED),
  ]
    .filter(stands)
    .sort(newestFirst);
}

/** What the user keeps asking for or has stated as a preference, each in one of their sentences. */
export async function instructions(
  reader: Reader,
  settled: readonly Settled[],
  most: number,
): Promise<Lesson[]> {
  const [{ ledger }, requests] = [reader, standingRequests(reader)];
  const weigh = weigher(requests, HALF_LIFE);
  const weightOf = (own: readonly Request[]): number =>
    weigh(own) + (STATED_WEIGHT - 1) * weigh(own.filter(({ isStated }) => isStated).slice(0, 1));
  const habits = [...habitsOf(requests), ...statedIn(requests)]
    .map((habit) => ({ ...habit, weight: weightOf(habit.requests) }))
    .sort((a, b) => b.weight - a.weight);

  const lessons: Lesson[] = [];
  const hidden = new Set(settled.flatMap(({ id, sentence }) => [id, sentence]));
  const quoted = groupBy(reader.newest(QUOTED, READ_REQUESTS), ({ turn }) => [turn]);
  const isKnown = ({ seq, text, isRule }: Request): boolean =>
    isRule === true ||
    (quoted.get(seq) ?? []).some(
      (quote) => text.includes(quote.text) || quote.text.includes(text),
    ) ||
    (settled.length > 0 && hidden.has(sentenceKey(text)));
  // Only the log tells which turns were retired, so all are read where some may be.
  const hasRetired = ledger.latest('memory.invalidated') !== undefined;
  for (const { topic, requests: own, conversations, weight } of habits) {
    if (lessons.length === most) break;
    const id = lessonId('instruction', topic);
    if (hidden.has(id) || own.some(isKnown)) continue;
    const cited = [...new Set([...own.slice(0, 1), ...onePerConversation(own)])];
    const turns = await reader.read(
      cited.slice(0, hasRetired ? undefined : CITED_REQUESTS).map(({ seq }) => seq),
    );
    const left = hasRetired
      ? new Set(turns.map(({ passage }) => passage.conversation)).size
      : conversations;
    if (left < Math.min(conversations, LEAST_CONVERSATIONS) && !own[0]?.isStated) continue;
    const text = cited.find(({ seq }) => seq === turns[0]?.event.seq)?.text;
    if (text === undefined || lessons.some((each) => each.text === text)) continue;
    const events = turns.slice(0, CITED_REQUESTS).map(({ event }) => event);
    lessons.push({ id, kind: 'instruction', text, conversations: left, events, weight });
  }
  return lessons;
}
