import type { EventDraft, LogEvent } from '@zaxy/eventloom';
import { codeOf, cuedPart, extended, needOf, type Cues, type Need } from '@zaxy/lessons';
import { readCues, saveCues } from '../base/cue-file.js';
import { heardBy, type Listener } from '../base/heard.js';

/** Saved well before their event leaves the recent ones, and before a failure is read many times. */
const SAVED_EVERY = 16;

/** Undefined when the saved cues cannot be brought up to the end of the log. */
function currentCues(indexPath: string, recent: readonly LogEvent[]): Cues | undefined {
  const [saved, last] = [readCues(indexPath), recent.at(-1)];
  // A young log is all among the recent events.
  const base = saved ?? (recent[0]?.prevHash ? undefined : { errors: '', files: '', hash: null });
  const from =
    base?.hash === last?.hash
      ? recent.length
      : recent.findIndex(({ prevHash }) => prevHash === base?.hash);
  if (!base || (last && from < 0)) return undefined;
  const cues = extended(base, recent.slice(from));
  const hasNews = cues?.errors !== base.errors || recent.length - from >= SAVED_EVERY;
  if (cues && last && hasNews) saveCues(indexPath, { ...cues, hash: last.hash });
  return cues;
}

/** What a tool call met that memory may have something on, and that the listener has not met yet. */
export function unmetNeed(
  indexPath: string,
  listener: Listener,
  drafts: readonly EventDraft[],
  recent: readonly LogEvent[],
): Need | undefined {
  const [whole, cues] = [needOf(drafts), currentCues(indexPath, recent)];
  const need = cues ? cuedPart(whole, cues, listener.conversation) : whole;
  if (need.errors.length + need.paths.length === 0) return undefined;
  const { met } = heardBy(indexPath, listener);
  const errors = need.errors.filter((signature) => !met.includes(signature));
  const paths = need.paths.filter((path) => !met.includes(codeOf(path)));
  return errors.length + paths.length > 0 ? { errors, paths } : undefined;
}
