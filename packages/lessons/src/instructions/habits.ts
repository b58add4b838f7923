import { groupBy, newestFirst, onePerConversation } from '../base/sighting.js';
import type { Request, Wish } from '../base/tables.js';
import { likeness, mayOverrule, opposes, subjectOf } from './compare.js';
import { isErrand, isRoutine } from './vocabulary.js';
import { MAKE } from './wishes.js';

/** Requests for one thing. */
export interface Habit {
  topic: string;
  /** The one that puts it best comes first. */
  requests: Request[];
  conversations: number;
}

interface Asked {
  request: Request;
  wish: Wish;
}

export const LEAST_CONVERSATIONS = 3;
const TASKS_UNTIL = 5;
/** Terms further apart in a clause seldom belong together. */
const REACH = 2;
/** A sentence of about this length says what is meant, and little else. */
const TELLING_WORDS = 9;
const COMPARED = 30;
const OF_THE_OCCASION = /\d|https?:|["“]|\b(?:this|that|these|those|them)\b/i;

/** Whether a pair of terms tells how to work. A look at something is a task, however often. */
function isWayOfWorking(pair: readonly string[], { terms: [verb = ''] }: Wish): boolean {
  // Having to ask for the lint to be fixed says that it should have been.
  if (verb === 'fix') return pair.includes(verb) && pair.some(isRoutine);
  if (isErrand(verb)) return !pair.includes(verb) && pair.every(isRoutine);
  if (!pair.includes(MAKE)) return !pair.some(isErrand);
  // One who asks for each commit may well want none unasked.
  return pair.some((term) => isRoutine(term) && term !== 'commit');
}

function topicsOf({ wish }: Asked): string[] {
  const sign = wish.isRefusal ? '-' : '';
  return wish.terms
    .flatMap((term, at) => wish.terms.slice(at + 1, at + 1 + REACH).map((next) => [term, next]))
    .filter((pair) => isWayOfWorking(pair, wish))
    .map((pair) => [sign, ...pair.sort()].join(' '));
}

/** How well a request speaks for the others: it is like them, whole, and tied to no occasion. */
function fitness({ request, wish }: Asked, others: readonly Asked[]): number {
  const own = request.wishes.flatMap(subjectOf);
  const typical = others.reduce((sum, other) => sum + likeness(own, subjectOf(other.wish)), 0);
  const length = request.text.split(' ').length;
  const fullness = Math.min(length, TELLING_WORDS) / Math.max(length, TELLING_WORDS);
  const share = subjectOf(wish).length / own.length;
  const fit = typical / others.length + fullness + share / 4;
  return fit * (OF_THE_OCCASION.test(request.text) ? 0.7 : 1);
}

const reachOf = (asked: readonly Asked[]): number =>
  onePerConversation(asked.map(({ request }) => request)).length;

/** A few requests that each go on to a subject of their own share their verb by chance. */
function areTasks(topic: string, asked: readonly Asked[]): boolean {
  const isOwn = (term: string): boolean => !topic.split(' ').includes(term) && !isRoutine(term);
  const plain = asked.filter(({ wish }) => subjectOf(wish).filter(isOwn).length < 2);
  const repeated = groupBy(asked, ({ wish }) => [wish.terms.join()]).size < asked.length;
  return reachOf(asked) < TASKS_UNTIL && plain.length < 2 && !repeated;
}

/** What was asked since the user last turned it down. */
function stillAsked(topic: string, own: readonly Asked[], all: readonly Asked[]): Asked[] {
  const [sign, ...terms] = topic.split(' ');
  const wish: Wish = { terms, isRefusal: sign ? true : undefined };
  const turn = all.find(
    (later) => mayOverrule(later.wish, later.request.isStated) && opposes(later.wish, wish),
  )?.request;
  return own.filter(({ request }) => !turn || newestFirst(request, turn) < 0);
}

/** Groups wishes by a pair of terms that they share. `requests` come newest first. */
export function habitsOf(requests: readonly Request[]): Habit[] {
  const all = requests.flatMap((request) => request.wishes.map((wish) => ({ request, wish })));
  // "Meaningful commits" says more than "make commits", so it has the first claim on a wish.
  const breadth = ({ topic }: { topic: string }): number => Number(topic.includes(MAKE));
  const candidates = [...groupBy(all, topicsOf)]
    .filter(([, own]) => own.length >= LEAST_CONVERSATIONS)
    .map(([topic, own]) => ({ topic, own, reach: reachOf(own) }))
    .sort((a, b) => breadth(a) - breadth(b) || b.reach - a.reach || (a.topic < b.topic ? -1 : 1));

  const habits: Habit[] = [];
  const [claimed, quoted] = [new Set<Asked>(), new Set<string>()];
  for (const { topic, own } of candidates) {
    const unclaimed = own.filter((each) => !claimed.has(each));
    if (reachOf(unclaimed) < LEAST_CONVERSATIONS) continue;
    for (const each of own) claimed.add(each);
    const asked = stillAsked(topic, unclaimed, all);
    const sample = asked.filter(({ request }) => !quoted.has(request.text)).slice(0, COMPARED);
    const [best] = sample
      .map((each) => ({ ...each, fit: fitness(each, sample) }))
      .sort((a, b) => b.fit - a.fit);
    if (!best || reachOf(asked) < LEAST_CONVERSATIONS || areTasks(topic, asked)) continue;
    quoted.add(best.request.text);
    const ranked = new Set([best, ...asked].map(({ request }) => request));
    habits.push({ topic, requests: [...ranked], conversations: reachOf(asked) });
  }
  return habits;
}
