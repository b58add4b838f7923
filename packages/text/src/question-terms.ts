import { prosePieces, wordingOf } from './function-words.js';
import { BASE_FORMS } from './irregular.js';
import type { Language } from './languages.js';
import { CHINESE_QUESTION_WORDS, FRAME_PHRASES, FRAME_WORDS } from './stop-words.js';
import { partTerms, queryTerms, spellingsOf, termOf, words } from './terms.js';

export interface QuestionTerm {
  term: string;
  /**
   * `content` names the subject, and `frame` only puts the question. `joined` spans the parts of an
   * identifier or two Chinese words: it makes a match better, but an answer need not have it.
   */
  kind: 'content' | 'frame' | 'joined';
  /** @internal The word behind a term of the subject, in lower case, with its accents and its ending. */
  spelling?: string;
  /** @internal The question's, for such a word: none for English, and undefined where it does not show. */
  languages?: readonly Language[];
}

/** "What did we decide?" has no other subject. */
const ASKS_FOR_DECISIONS = /\b(?:decided?|choose|chose|chosen)\b/i;

/** Japanese writes its particles and endings in hiragana. */
const HIRAGANA = /^[ぁ-ゖ]+$/;

const isFrameTerm = (term: string): boolean =>
  term >= '\u3040' && (FRAME_WORDS.has(term) || HIRAGANA.test(term));

/** By spelling and not by stem, or "provider" would go with "provide". "Go" is a name. */
export function isFrameWord(word: string, isFirst: boolean): boolean {
  const written = isFirst ? word.toLowerCase() : word;
  const bare = written.replace(/(?:s|ed|ing)$/, '');
  return [BASE_FORMS.get(written) ?? written, bare, `${bare}e`].some((form) =>
    FRAME_WORDS.has(form),
  );
}

/** `queryTerms`, each with the part that it plays. */
export function questionTerms(query: string): QuestionTerm[] {
  const { languages, roleOf } = wordingOf(words(query));
  const keyWords = (text: string): string[] =>
    words(text.replace(CHINESE_QUESTION_WORDS, ' ')).flatMap((word) => {
      const pieces = prosePieces(word);
      return pieces.some(roleOf) ? pieces.filter((piece) => roleOf(piece) !== 'stop') : word;
    });
  const all = keyWords(query);
  const parts = new Set(all.flatMap(partTerms));
  const subjectWords = keyWords(query.replace(FRAME_PHRASES, ' of ')).filter(
    (word, at) => !isFrameWord(word, at === 0) && !roleOf(word),
  );
  const subject = new Set(subjectWords.flatMap(partTerms).filter((term) => !isFrameTerm(term)));
  const spellings = new Map(
    subjectWords.flatMap(spellingsOf).map((spelling) => [termOf(spelling), spelling]),
  );
  const isKeyWords = all.length === parts.size && !/[?？]/.test(query) && !languages?.length;
  const isAllSubject = subject.size === 0 && (isKeyWords || ASKS_FOR_DECISIONS.test(query));
  return [...new Set([...queryTerms(all.join(' ')), ...parts])].map((term) => {
    if (parts.size > 0 && !parts.has(term)) return { term, kind: 'joined' };
    if (!isAllSubject && parts.size > 0 && !subject.has(term)) return { term, kind: 'frame' };
    const spelling = spellings.get(term);
    return { term, kind: 'content', ...(spelling && { spelling, languages }) };
  });
}
