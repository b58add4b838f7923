import type { Passage } from '../extraction/extraction.js';
import { holdsAt, type Fact, type Validity } from '../model.js';
import type { Ending } from '../temporal.js';

/** What an event says, and for how long. `validTo` is its earliest end, for whatever reason. */
export interface Lifetime extends Validity {
  passage: Passage | undefined;
  fact: Fact | undefined;
  /** The end that a later event gave it by citing it, even where it ends sooner for another reason. */
  endByCitation: Ending | null;
}

/** A fact that is dated in the future does not hold yet. A turn does, unless it has been retired. */
export function stillHolds(lifetime: Lifetime, time: number): boolean {
  return holdsAt(lifetime, lifetime.fact ? time : Math.max(time, lifetime.validFrom));
}
