import { stemIn, type Language } from './languages.js';
import { plainLetters } from './letters.js';
import type { Lexicon } from './lexicon.js';

/** Shorter parts turn up inside other words by chance. */
const SHORTEST_PART = 4;
/** What may join two parts, as in "Rechnungsnummer". */
const LINK = /(?:e?[ns]|e)$/;
const LONGEST_ENDING = 3;

/** The compounds in memory that start or end with the word. */
export function compoundsWith(spelling: string, language: Language, lexicon: Lexicon): string[] {
  const plain = plainLetters(spelling);
  const stem = plainLetters(stemIn(language, spelling));
  const part = stem.length > SHORTEST_PART ? stem : plain;
  if (part.length <= SHORTEST_PART) return [];
  return lexicon.startingWith('').filter((word) => {
    const letters = plainLetters(word);
    const before = letters.indexOf(part);
    if (before < 0) return false;
    const after = letters.length - before - part.length;
    return before === 0
      ? after >= SHORTEST_PART
      : before >= SHORTEST_PART && after <= LONGEST_ENDING;
  });
}

/** The two words that memory writes apart, where the question wrote them as one. */
export function halves(spelling: string, holds: (word: string) => boolean): string[] {
  for (let cut = spelling.length - SHORTEST_PART; cut >= SHORTEST_PART; cut--) {
    const [start, last] = [spelling.slice(0, cut), spelling.slice(cut)];
    if (!holds(last)) continue;
    const first = [start, start.slice(0, -1), start.replace(LINK, '')].find(
      (word) => word.length >= SHORTEST_PART && (word === start || LINK.test(start)) && holds(word),
    );
    if (first) return [first, last];
  }
  return [];
}
