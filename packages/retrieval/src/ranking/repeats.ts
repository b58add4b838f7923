import type { Excerpt } from './excerpts.js';

/** Two runs of a command differ in these, and say the same. */
const TIMINGS_AND_IDS = /\b\d+\.\d+ ?m?s\b|\b\d\d:\d\d:\d\d\b|\b[\da-f]{12,}\b/g;
const MARKUP = /[*`#]+/g;

/** What is the same in two paragraphs that say the same. A prompt never repeats a reply. */
export function gistOf({ text, hit: { passage } }: Excerpt): string {
  const said = passage.role === 'tool' ? text.replace(TIMINGS_AND_IDS, '') : text;
  return `${passage.role === 'user'} ${said.replace(MARKUP, '').trim()}`;
}
