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

/**
 * How each version of one entity or relation ends, by its `seq`; null while it is open.
 * Valid time decides, so the order of arrival only breaks ties.
 */
export function endings(
  openings: readonly Opening[],
  closings: readonly Closing[],
): Map<number, Ending | null> {
  const ordered = openings.toSorted((a, b) => a.from - b.from || a.seq - b.seq);
  return new Map(
    ordered.map(({ seq, from, until, dated }, index) => {
      let ending: Ending | null =
        until === null ? null : { at: Math.max(from, until), reason: 'expired', bySeq: null };
      const next = ordered[index + 1];
      if (next)
        ending = endSooner(from, ending, { seq: next.seq, at: next.from, reason: 'superseded' });
      for (const closing of closings) {
        // A backdated correction also reaches a version that was only written down later.
        const reaches = closing.at > from || (closing.seq > seq && (closing.at === from || !dated));
        if (reaches) ending = endSooner(from, ending, closing);
      }
      return [seq, ending];
    }),
  );
}
