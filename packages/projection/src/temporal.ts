/** An event states that something holds from a time, and perhaps only until another. */
export interface Opening {
  seq: number;
  from: number;
  until: number | null;
  /** Whether the event gave `from` itself; otherwise it is merely when the event was recorded. */
  dated: boolean;
}

/** An event states that something stops holding. */
export interface Closing {
  seq: number;
  at: number;
  reason: 'superseded' | 'invalidated';
}

export interface Ending {
  at: number;
  reason: Closing['reason'] | 'expired';
  /** The event that ended it; null when it ran out by itself. */
  bySeq: number | null;
}

/** The earlier of an ending and a closing. Nothing ends before it begins. */
export function endSooner(from: number, ending: Ending | null, closing: Closing): Ending | null {
  const at = Math.max(from, closing.at);
  return ending && ending.at <= at ? ending : { at, reason: closing.reason, bySeq: closing.seq };
}

/** The first index at which a test holds, in a list where it then holds to the end. */
function firstWhere<T>(items: readonly T[], holds: (item: T) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (holds(items[middle] as T)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/**
 * A backdated correction also reaches a version that was only written down later. This finds the
 * first such correction of each opening that gave no time, by its `seq`.
 */
function corrections(
  openings: readonly Opening[],
  closings: readonly Closing[],
): Map<number, Closing | undefined> {
  const found = new Map<number, Closing | undefined>();
  // The later closings that are dated before every nearer one. The nearest is last.
  const later: Closing[] = [];
  const marks = [...closings, ...openings.filter(({ dated }) => !dated)];
  for (const mark of marks.sort((a, b) => a.seq - b.seq).reverse()) {
    if ('at' in mark) {
      later.length = firstWhere(later, ({ at }) => at >= mark.at);
      later.push(mark);
    } else found.set(mark.seq, later[firstWhere(later, ({ at }) => at > mark.from) - 1]);
  }
  return found;
}

/**
 * How each version of one entity or relation ends, by its `seq`; null while it is open.
 * Valid time decides, so the order of arrival only breaks ties.
 */
export function endings(
  openings: readonly Opening[],
  closings: readonly Closing[],
): Map<number, Ending | null> {
  const ordered = openings.toSorted((a, b) => a.from - b.from || a.seq - b.seq);
  const byTime = closings.toSorted((a, b) => a.at - b.at || a.seq - b.seq);
  const corrected = closings.length > 0 ? corrections(openings, closings) : undefined;
  return new Map(
    ordered.map(({ seq, from, until }, index) => {
      let ending: Ending | null =
        until === null ? null : { at: Math.max(from, until), reason: 'expired', bySeq: null };
      const next = ordered[index + 1];
      if (next)
        ending = endSooner(from, ending, { seq: next.seq, at: next.from, reason: 'superseded' });
      const follows = (each: Closing): boolean => (each.at - from || each.seq - seq) > 0;
      const closing = corrected?.get(seq) ?? byTime[firstWhere(byTime, follows)];
      return [seq, closing ? endSooner(from, ending, closing) : ending];
    }),
  );
}
