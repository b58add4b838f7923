import type { Reader } from '../base/reader.js';
import type { FileConcern } from '../files/concerns.js';
import { isHarmless, recurrences } from '../traps/traps.js';
import { errorCue, fileCue, type Cues } from './cues.js';

/** With two, one of them is not the conversation that asks. */
const CONVERSATIONS = 2;

export function deriveCues(reader: Reader, concerns: readonly FileConcern[]): Cues {
  const errors = recurrences(reader)
    .filter((each) => !isHarmless(reader, each))
    .flatMap(({ signature, failures }) =>
      failures.slice(0, CONVERSATIONS).map(({ talk }) => errorCue(signature, talk)),
    );
  const names = new Set(concerns.flatMap(({ names }) => [...names.keys()]));
  return { errors: errors.join(''), files: [...names].map(fileCue).join('') };
}
