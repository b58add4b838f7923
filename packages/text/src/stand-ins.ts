import { compoundsWith, halves } from './compounds.js';
import { inflections, likelyLanguages, respellings } from './inflections.js';
import { LANGUAGES } from './languages.js';
import { plainLetters } from './letters.js';
import type { Lexicon } from './lexicon.js';
import { isEnglishWord } from './libraries.js';
import type { QuestionTerm } from './question-terms.js';
import { termOf } from './terms.js';
import { meantWords } from './typos.js';

/** The terms under which one memory holds a word of the question, besides its own. */
export interface StandIns {
  /** The same word, in another inflection or spelling. */
  forms: string[];
  /** Words that it may be a slip for or the start of, and compounds that hold it. */
  guesses: string[];
  /** The two words that it is made of, which a passage must both hold. Or none. */
  halves: string[];
}

/** A slip is in memory too, once a hook has recorded the prompt that made it. */
const MOST_SLIPS = 2;
const [MAX_FORMS, MAX_GUESSES] = [16, 8];
const COUNTED_HOLDERS = 1000;
/** With no language known, a shorter stem joins names that have nothing in common. */
const LONG_WORD = 7;

/** The terms of those words that at least `least` passages hold, the commonest first. */
function heldTerms(spellings: readonly string[], lexicon: Lexicon, least = 1): string[] {
  return [...new Set(spellings.map(termOf))]
    .map((term) => ({ term, holders: lexicon.holders(term, COUNTED_HOLDERS) }))
    .filter(({ holders }) => holders >= least)
    .sort((a, b) => b.holders - a.holders)
    .map(({ term }) => term);
}

/** The stemmers are loaded only when memory has a word that starts alike. */
function inAnyLanguage(spelling: string, lexicon: Lexicon): string[] {
  if (spelling.length < LONG_WORD) return [];
  const alike = lexicon.startingWith(plainLetters(spelling).slice(0, LONG_WORD - 1));
  if (alike.every((word) => word === spelling)) return [];
  return LANGUAGES.flatMap((language) => inflections(spelling, language, lexicon)).filter((word) =>
    alike.includes(word),
  );
}

/** Only for a word that memory all but lacks. A real word was meant as it stands. */
function guessesAt(spelling: string, isLanguageOpen: boolean, lexicon: Lexicon): string[] {
  const own = lexicon.holders(termOf(spelling), MOST_SLIPS + 1);
  if (own > MOST_SLIPS || isEnglishWord(spelling)) return [];
  const inflected = isLanguageOpen ? inAnyLanguage(spelling, lexicon) : [];
  return heldTerms([...meantWords(spelling, lexicon), ...inflected], lexicon, Math.max(1, own));
}

export function standInsFor(
  { term, spelling, languages }: QuestionTerm,
  lexicon: Lexicon,
): StandIns {
  if (!spelling) return { forms: [], guesses: [], halves: [] };
  const spoken = languages ?? likelyLanguages(spelling, lexicon);
  const inflected = spoken.flatMap((language) => inflections(spelling, language, lexicon));
  const same = heldTerms([...respellings(spelling, lexicon), ...inflected], lexicon);
  const forms = same.filter((other) => other !== term).slice(0, MAX_FORMS);
  const meant = forms.length === 0 ? guessesAt(spelling, !languages, lexicon) : [];

  // In English, what splits in two is mostly a name: "firebase" is no fire and no base.
  const joining = spoken.find(({ compounds }) => compounds);
  const compounds = joining ? heldTerms(compoundsWith(spelling, joining, lexicon), lexicon) : [];
  const isHeld = (word: string): boolean => lexicon.holders(termOf(word), 1) > 0;
  const guesses = [...new Set([...meant, ...compounds])].filter(
    (other) => other !== term && !same.includes(other),
  );
  return {
    forms,
    guesses: guesses.slice(0, MAX_GUESSES),
    halves: joining && !isEnglishWord(spelling) ? halves(spelling, isHeld).map(termOf) : [],
  };
}
