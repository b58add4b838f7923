import { GIVEN_UP } from './cues.js';

/** How far from "removed" or "instead of" the thing given up is named. */
const OBJECT_CHARACTERS = 50;
const OBJECT_END = /[,;—(\n]|[.:] | (?:with|to|for|by|and|because|so|from|in|on|at|when) /;

/** What each of the cues in a text speaks of. */
export function objectsAfter(cues: RegExp, text: string, length = OBJECT_CHARACTERS): string[] {
  return Array.from(text.matchAll(cues), ({ 0: cue, index }) => {
    const rest = text.slice(index + cue.length, index + cue.length + length);
    return rest.replace(/^\W+/, '').split(OBJECT_END)[0] ?? '';
  });
}

/** The same for cues in the passive, each with its cue. */
export function objectsBefore(text: string): [object: string, cue: string][] {
  return Array.from(text.matchAll(GIVEN_UP), ({ 0: cue, index }) => [
    text
      .slice(Math.max(0, index - OBJECT_CHARACTERS), index)
      .split(OBJECT_END)
      .at(-1) ?? '',
    cue,
  ]);
}

