import type { LogEvent } from '@zaxy/eventloom';
import type { Passage } from '@zaxy/projection';
import { DISCARDING_COMMAND, REVERSING_WORD } from '../cues.js';

/** What kind of thing a passage says, whatever it is about. */
export const TRAITS = { asks: 1, atWork: 2, tellsTime: 4, reverses: 8 } as const;

const TELLS_TIME =
  /^(?:yesterday|today|tonight|tomorrow|ago|recently|since|week|weekend|month|year|(?:mon|tues|wednes|thurs|fri|satur|sun)day|january|february|march|april|june|july|august|september|october|november|december|20\d\d)$/i;

export function traitsOfWord(word: string): number {
  if (TELLS_TIME.test(word)) return TRAITS.tellsTime;
  return REVERSING_WORD.test(word) ? TRAITS.reverses : 0;
}

export function traitsOfEvent({ payload }: LogEvent, { role }: Passage): number {
  const { command, git_branch: branch, provisional } = payload;
  const discards = typeof command === 'string' && DISCARDING_COMMAND.test(command);
  return (
    (role === 'tool' || branch || provisional ? TRAITS.atWork : 0) |
    (discards ? TRAITS.reverses : 0)
  );
}

export function traitsOfText(text: string): number {
  return text.includes('?') || text.includes('？') ? TRAITS.asks : 0;
}
