import { onePerConversation } from '../base/sighting.js';
import type { Request, Wish } from '../base/tables.js';
import { likeness, opposes, subjectOf } from './compare.js';
import type { Habit } from './habits.js';

/** "Always indent with tabs" and "Always indent with spaces" share half: the later one stands. */
const RESTATED = 0.5;
const MAX_STATED = 100;

const termsOf = ({ wishes }: Request): string[] => wishes.flatMap(subjectOf).sort();

/** The preferences that were stated outright, and neither overruled nor put anew since. Newest first. */
export function statedIn(requests: readonly Request[]): Habit[] {
  const habits: Habit[] = [];
  // A plain order to do what was once forbidden is an exception, and no change of mind.
  const later: Wish[] = [];
  for (const request of requests) {
    const { wishes, isStated } = request;
    const isOverruled = (wish: Wish): boolean => later.some((each) => opposes(each, wish));
    if (isStated && habits.length < MAX_STATED && !wishes.some(isOverruled)) {
      const terms = termsOf(request);
      const topic = terms.join(' ');
      const newer = habits.find((each) => likeness(each.topic.split(' '), terms) >= RESTATED);
      if (!newer) habits.push({ topic, requests: [request], conversations: 1 });
      else if (newer.topic === topic) {
        newer.requests.push(request);
        newer.conversations = onePerConversation(newer.requests).length;
      }
    }
    later.push(...wishes.filter(({ isRefusal }) => isStated ?? isRefusal));
  }
  return habits;
}
