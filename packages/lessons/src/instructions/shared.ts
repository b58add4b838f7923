import type { LogEvent } from '@zaxy/eventloom';
import { lessonId, type Lesson } from '../base/lesson.js';
import type { Reader } from '../base/reader.js';
import { settledLessons } from '../base/settled.js';
import { groupBy, newestFirst } from '../base/sighting.js';
import type { Request } from '../base/tables.js';
import { likeness, subjectOf } from './compare.js';
import { habitsOf } from './habits.js';
import { sentenceKey, standingRequests } from './instructions.js';
import { isHumanTurn } from './own-words.js';
import { statedIn } from './stated.js';

/** A request, with the event that holds it. */
export interface CitedRequest extends Request {
  event: LogEvent;
}

export interface SharedLesson<T> extends Lesson {
  /** One from each project, in the order of `events`. */
  requests: T[];
}

const LEAST_PROJECTS = 2;
/** A rule that shares this much with a request says the same. */
const SAME_FROM = 0.7;

/** What the user has asked for in one project, less what they retired or dismissed there. */
export async function citedRequests(reader: Reader): Promise<CitedRequest[]> {
  const dismissed = new Set(settledLessons(reader).map(({ sentence }) => sentence));
  const requests = standingRequests(reader).filter(({ text }) => !dismissed.has(sentenceKey(text)));
  const turns = await reader.read([...new Set(requests.map(({ seq }) => seq))]);
  const bySeq = new Map(turns.map((turn) => [turn.event.seq, turn]));
  return requests.flatMap((request) => {
    const turn = bySeq.get(request.seq);
    return turn && isHumanTurn(turn.event, turn.passage) ? { ...request, event: turn.event } : [];
  });
}

const termsOf = ({ wishes }: Request): string[] =>
  wishes.flatMap((wish) => [...subjectOf(wish), ...(wish.isRefusal ? ['-'] : [])]);

/** What is asked for in several projects, and that `personal` has no rule or dismissal for. */
export function sharedInstructions<T extends CitedRequest & { project: string }>(
  all: readonly T[],
  personal: Reader,
): SharedLesson<T>[] {
  const requests = all.toSorted(newestFirst);
  const hidden = new Set(settledLessons(personal).flatMap(({ id, sentence }) => [id, sentence]));
  const said = standingRequests(personal).map(termsOf);
  const isKnown = (request: Request): boolean =>
    hidden.has(sentenceKey(request.text)) ||
    said.some((terms) => likeness(terms, termsOf(request)) >= SAME_FROM);

  const lessons: SharedLesson<T>[] = [];
  const offered = new Set<Request>();
  for (const { topic, conversations, ...habit } of [...habitsOf(requests), ...statedIn(requests)]) {
    const id = lessonId('instruction', topic);
    const own = habit.requests as T[];
    const cited = [...groupBy(own, ({ project }) => [project]).values()].flatMap(
      (its) => its[0] ?? [],
    );
    if (!cited[0] || cited.length < LEAST_PROJECTS || own.every((each) => offered.has(each)))
      continue;
    for (const each of own) offered.add(each);
    if (hidden.has(id) || own.some(isKnown)) continue;
    const [{ text }, events] = [cited[0], cited.map(({ event }) => event)];
    const weight = cited.length * conversations;
    lessons.push({ id, kind: 'instruction', text, conversations, events, weight, requests: cited });
  }
  return lessons.sort((a, b) => b.weight - a.weight);
}
