import { singleLine, termsOfWord, words } from '@zaxy/text';
import type { Corpus, Entry } from '../corpus.js';
import type { System } from '../model.js';
import { bm25 } from './bm25.js';

const PARAGRAPH_CHARACTERS = 450;
/** As much as fits, up to a sentence's end if there is one, or else a word's. */
const PARAGRAPH = new RegExp(
  ['$', '(?<=[.!?]) ', ' ', ''].map((end) => `.{1,${PARAGRAPH_CHARACTERS}}${end}`).join('|'),
  'gu',
);

/** The passages cut into paragraphs, of which identical ones are kept once. */
export function paragraphsOf(entries: readonly Entry[]): Entry[] {
  const byText = new Map<string, Entry>();
  for (const entry of entries) {
    for (const piece of singleLine(entry.text).match(PARAGRAPH) ?? []) {
      const text = piece.trim();
      if (!byText.has(text)) byText.set(text, { ...entry, text });
    }
  }
  return [...byText.values()];
}

/** With stems, stop words and the parts of identifiers, without which it finds 0.06 less in code. */
export function paragraphBm25({ entries }: Corpus): System {
  return bm25({ entries: paragraphsOf(entries) }, (text) => words(text).flatMap(termsOfWord));
}
