/** Where and when the index saw something. */
export interface Sighting {
  seq: number;
  /** The code of its conversation. */
  talk: number;
  time: number;
}

export const newestFirst = (a: Sighting, b: Sighting): number => b.time - a.time || b.seq - a.seq;

/** The newest sighting of each conversation, newest first. */
export function onePerConversation<T extends Sighting>(sightings: readonly T[]): T[] {
  const newest = new Map<number, T>();
  for (const each of sightings.toSorted(newestFirst))
    if (!newest.has(each.talk)) newest.set(each.talk, each);
  return [...newest.values()];
}

export function groupBy<T, K>(items: Iterable<T>, keysOf: (item: T) => Iterable<K>): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items)
    for (const key of keysOf(item)) if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  return groups;
}

/**
 * Weighs sightings by how many conversations have come since, of those in `all`. Days would not
 * do: a project that rested for a year has forgotten nothing.
 */
export function weigher(
  all: readonly Sighting[],
  halfLife: number,
): (sightings: readonly Sighting[]) => number {
  const ages = new Map(onePerConversation(all).map(({ talk }, age) => [talk, age]));
  return (sightings) => {
    const talks = [...new Set(sightings.map(({ talk }) => talk))];
    return talks.reduce((sum, talk) => sum + 0.5 ** ((ages.get(talk) ?? 0) / halfLife), 0);
  };
}
