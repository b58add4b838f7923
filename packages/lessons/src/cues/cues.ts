// What lets the hook after a tool call tell, without the index, that it has nothing to say. A
// recording hook loads this file, so it and its imports stay small.
import type { EventDraft } from '@zaxy/eventloom';
import { runOf } from '@zaxy/projection/internal';
import { labelCode } from '@zaxy/retrieval/internal';
import { codeOf } from '../base/code.js';
import { namesOf, touchedBy } from '../files/paths.js';
import { errorsOf } from '../traps/errors.js';

/** What a tool call has just met. */
export interface Need {
  /** Signatures. */
  errors: string[];
  paths: string[];
}

/** Lists of codes with a space before each, which hold no text of the log. */
export interface Cues {
  /** Each is a signature, a colon, and the code of a conversation that met the error. */
  errors: string;
  files: string;
}

function errorsIn(event: EventDraft, outcomes: readonly string[]): string[] {
  const run = runOf(event);
  return run && outcomes.includes(run.outcome) ? errorsOf(run).map((each) => each.signature) : [];
}

export function needOf(drafts: readonly EventDraft[]): Need {
  // Codex does not tell a hook whether a command failed.
  const errors = drafts.flatMap((draft) => errorsIn(draft, ['failed', 'unknown']));
  return { errors, paths: drafts.flatMap(touchedBy) };
}

export const errorCue = (signature: string, talk: number): string => ` ${signature}:${talk}`;

export const fileCue = (name: string): string => ` ${codeOf(name)}.`;

/** The part of a need that memory may have something on, from outside the conversation. */
export function cuedPart({ errors, paths }: Need, cues: Cues, conversation?: string): Need {
  const isMetElsewhere = (signature: string): boolean =>
    cues.errors
      .split(` ${signature}:`)
      .slice(1)
      .some((rest) => parseInt(rest, 10) !== labelCode(conversation));
  const isNamed = (name: string): boolean => cues.files.includes(fileCue(name));
  return {
    errors: errors.filter(isMetElsewhere),
    paths: cues.files ? paths.filter((path) => namesOf(path).some(isNamed)) : [],
  };
}

const ADDS_NO_CONCERN =
  /^(?:tool\.call\.completed|file\.edit\.applied|command\.completed|transcript\.turn|session\.ended|hook\.\w+|memory\.(?:checkout|bootstrap)\.\w+|task\.\w+)$/;
/** Wider than what the index takes for a reversal, and far quicker to compile. */
const MAY_REVERSE = /revert|und[oi]|back\b| out\b|scrap|git (?:restore|reset|checkout)/i;

/** The cues after further events. Undefined where only the index can tell what those change. */
export function extended(cues: Cues, events: readonly EventDraft[]): Cues | undefined {
  let { errors } = cues;
  for (const event of events) {
    const { role, content, command, conversation } = event.payload;
    const words = role === 'user' ? content : command;
    const mayReverse = typeof words === 'string' && MAY_REVERSE.test(words.slice(0, 400));
    if (mayReverse || !ADDS_NO_CONCERN.test(event.type)) return undefined;
    for (const signature of errorsIn(event, ['failed']))
      errors += errorCue(
        signature,
        labelCode(typeof conversation === 'string' ? conversation : undefined),
      );
  }
  return { ...cues, errors };
}
