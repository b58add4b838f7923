import { GIVEN_UP } from './cues.js';

/** How far from "removed" or "instead of" the thing given up is named. */
const OBJECT_CHARACTERS = 50;
const OBJECT_END = /[,;—(\n]|[.:] | (?:with|to|for|by|and|because|so|from|in|on|at|when) /;

/** `matchAll` copies its pattern on each call, which costs more than these searches do. */
function matchesOf(cues: RegExp, text: string): RegExpExecArray[] {
  const matches: RegExpExecArray[] = [];
  for (let match = cues.exec(text); match; match = cues.exec(text)) matches.push(match);
  return matches;
}

/** What each of the cues in a text speaks of. */
export function objectsAfter(cues: RegExp, text: string, length = OBJECT_CHARACTERS): string[] {
  return matchesOf(cues, text).map(({ 0: cue, index }) => {
    const rest = text.slice(index + cue.length, index + cue.length + length);
    return rest.replace(/^\W+/, '').split(OBJECT_END)[0] ?? '';
  });
}

/** The same for cues in the passive, each with its cue. */
export function objectsBefore(text: string): [object: string, cue: string][] {
  return matchesOf(GIVEN_UP, text).map(({ 0: cue, index }) => [
    text
      .slice(Math.max(0, index - OBJECT_CHARACTERS), index)
      .split(OBJECT_END)
      .at(-1) ?? '',
    cue,
  ]);
}
