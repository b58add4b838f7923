import { onePerConversation } from '../base/sighting.js';
import type { Request, Wish } from '../base/tables.js';
import { covers, likeness, mayOverrule, opposes, subjectOf } from './compare.js';
import type { Habit } from './habits.js';

/** "Always indent with tabs" and "From now on, indent with spaces" share half. */
const REPLACED_FROM = 0.3;
const CHANGES_MIND =
  /\b(?:from now on|going forward|changed my mind|actually|instead|switch\w*)\b/i;

const termsOf = ({ wishes }: Request): string[] =>
  wishes.flatMap((wish) => subjectOf(wish).map((term) => (wish.isRefusal ? `-${term}` : term)));

/** Whether a change of mind makes another choice in the same matter. */
function replaces(later: Request, earlier: Request): boolean {
  const [own, its] = [termsOf(later), termsOf(earlier)];
  const isChoice = ({ text }: Request): boolean => /\b(?:use|prefer|with)\b/i.test(text);
  return (
    isChoice(later) &&
    isChoice(earlier) &&
    later.wishes.every((wish) => earlier.wishes.some((each) => covers(wish, each))) &&
    likeness(own, its) >= REPLACED_FROM
  );
}

/** The preferences that were stated outright, and neither overruled nor replaced since. Newest first. */
export function statedIn(requests: readonly Request[]): Habit[] {
  const habits = new Map<string, Habit>();
  // A plain order to do what was once forbidden is an exception, and no change of mind.
  const [later, changes] = [[] as Wish[], [] as Request[]];
  for (const request of requests) {
    const { wishes, isStated } = request;
    const isOverruled = (wish: Wish): boolean => later.some((each) => opposes(each, wish));
    if (isStated && !wishes.slice(0, 1).some(isOverruled)) {
      const topic = termsOf(request).sort().join(' ');
      const same = habits.get(topic);
      same?.requests.push(request);
      if (same) same.conversations = onePerConversation(same.requests).length;
      else if (!changes.some((each) => replaces(each, request)))
        habits.set(topic, { topic, requests: [request], conversations: 1 });
    }
    if (isStated && CHANGES_MIND.test(request.text)) changes.push(request);
    later.push(...wishes.filter((wish) => mayOverrule(wish, isStated)));
  }
  return [...habits.values()];
}
