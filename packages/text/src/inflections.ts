import { LANGUAGES, stemIn, type Language } from './languages.js';
import { BEYOND_ASCII, plainLetters, spelledOut, withUmlauts } from './letters.js';
import type { Lexicon } from './lexicon.js';
import { termOf } from './terms.js';

/** A memory holds a language when two of its signs are each in this share of the passages. */
const SIGN_SHARE = 0.01;
const SHORTEST_STEM = 3;

const heldLanguages = new WeakMap<Lexicon, Language[]>();

function languagesOf(lexicon: Lexicon): Language[] {
  const least = Math.ceil(SIGN_SHARE * lexicon.passages);
  const isCommon = (sign: string): boolean =>
    lexicon.has(sign) && lexicon.holders(termOf(sign), least) >= least;
  return LANGUAGES.filter(({ signs }) => signs && signs.split(' ').filter(isCommon).length >= 2);
}

/** The languages to read a word in, when its question does not show one. */
export function likelyLanguages(spelling: string, lexicon: Lexicon): Language[] {
  if (BEYOND_ASCII.test(spelling))
    return LANGUAGES.filter(({ letters }) => letters?.test(spelling));
  const languages = heldLanguages.get(lexicon) ?? languagesOf(lexicon);
  heldLanguages.set(lexicon, languages);
  return languages;
}

/** The same word with its umlauts spelt out, or put back. */
export function respellings(spelling: string, lexicon: Lexicon): string[] {
  const long = spelledOut(spelling);
  if (long !== plainLetters(spelling)) return [long];
  const short = plainLetters(withUmlauts(spelling)).replaceAll('aa', 'a');
  if (short === long) return [];
  return lexicon.startingWith(short).filter((word) => spelledOut(word) === long);
}

/** The words in memory that are the same word in this language. */
export function inflections(spelling: string, language: Language, lexicon: Lexicon): string[] {
  const stemOf = (word: string): string => plainLetters(stemIn(language, word));
  const [stem, plain] = [stemOf(spelling), plainLetters(spelling)];
  if (stem.length < SHORTEST_STEM) return [];
  // A stemmer may change the end of what it keeps: "journaux" gives "journal".
  const kept = Math.max(SHORTEST_STEM, stem.length - 2);
  const starts = new Set([stem, plain, spelledOut(spelling)].map((each) => each.slice(0, kept)));
  return [...starts]
    .flatMap((start) => lexicon.startingWith(start))
    .filter((word) => {
      const its = stemOf(word);
      // It may also take one letter more from a word's bare form than from a longer one.
      const isCutDeeper = (a: string, b: string, bare: string): boolean =>
        a.length > 2 * SHORTEST_STEM && b.slice(0, -1) === a && bare.startsWith(b);
      return (
        its === stem || isCutDeeper(stem, its, plain) || isCutDeeper(its, stem, plainLetters(word))
      );
    });
}
