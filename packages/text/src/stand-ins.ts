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

export function standInsFor(
  { term, spelling, languages }: QuestionTerm,
  lexicon: Lexicon,
): StandIns {
  if (!spelling) return { forms: [], guesses: [], halves: [] };
  const commonest = (spellings: string[], most: number, but: string[], least = 1): string[] =>
    [...new Set(spellings.map(termOf))]
      .filter((other) => other !== term && !but.includes(other))
      .map((other) => ({ other, holders: lexicon.holders(other, COUNTED_HOLDERS) }))
      .filter(({ holders }) => holders >= least)
      .sort((a, b) => b.holders - a.holders)
      .slice(0, most)
      .map(({ other }) => other);

  const spoken = languages ?? likelyLanguages(spelling, lexicon);
  const inflected = spoken.flatMap((language) => inflections(spelling, language, lexicon));
  const forms = commonest([...respellings(spelling, lexicon), ...inflected], MAX_FORMS, []);
  const joining = spoken.find(({ compounds }) => compounds);
  const compounds = commonest(
    joining ? compoundsWith(spelling, joining, lexicon) : [],
    MAX_GUESSES,
    forms,
  );
  const sure = { forms, guesses: compounds, halves: [] };

  const own = lexicon.holders(term, MOST_SLIPS + 1);
  if (own > MOST_SLIPS && !joining) return sure;
  const parts = halves(spelling, (word) => lexicon.holders(termOf(word), 1) > 0).map(termOf);
  const isUnknown = own <= MOST_SLIPS && forms.length === 0;
  const meant = isUnknown ? meantWords(spelling, lexicon) : [];
  if (isUnknown && !languages && spelling.length >= LONG_WORD)
    meant.push(...inAnyLanguage(spelling, lexicon));
  const guesses = commonest(meant, MAX_GUESSES, compounds, Math.max(1, own));
  // A real word that memory lacks was meant as it stands. Asked last, as it loads the dictionary.
  if (guesses.length + parts.length === 0 || isEnglishWord(spelling)) return sure;
  return { forms, guesses: [...guesses, ...compounds], halves: parts };
}

/** The stemmers are loaded only when memory has a word that starts alike. */
function inAnyLanguage(spelling: string, lexicon: Lexicon): string[] {
  const alike = lexicon.startingWith(plainLetters(spelling).slice(0, LONG_WORD - 1));
  if (alike.every((word) => word === spelling) || isEnglishWord(spelling)) return [];
  return LANGUAGES.flatMap((language) => inflections(spelling, language, lexicon)).filter((word) =>
    alike.includes(word),
  );
}
