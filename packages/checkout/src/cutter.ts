import { textTerms } from '@zaxy/text';
import { excerpt } from './excerpt.js';
import { inert, type Item } from './lines.js';

const MAX_COMMIT_HEAD = 240;

/** Gives an item's text, inert, in about so many characters. */
export function cutterOf(
  { fact, passage: { text } }: Item,
  termWeights: ReadonlyMap<string, number>,
): (length: number) => string {
  const end = fact?.entity.type === 'commit' ? text.indexOf('\n') : -1;
  if (end < 0 || end > MAX_COMMIT_HEAD) {
    const whole = inert(text);
    return (length) => excerpt(whole, termWeights, length);
  }
  // A commit's first line says which it is, and its reasons come next. Only a word that is neither
  // there nor in the files on its last line is worth skipping ahead for.
  const [head, rest] = [inert(text.slice(0, end)), inert(text.slice(end + 1))];
  const told = textTerms(head + text.slice(text.lastIndexOf('\n')));
  const sought = new Map([...termWeights].filter(([term]) => !told.has(term)));
  return (length) => `${head} ${excerpt(rest, sought, length)}`;
}
