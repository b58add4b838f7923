import { BASE_FORMS } from './irregular.js';
import { CHINESE_QUESTION_WORDS, FRAME_WORDS } from './stop-words.js';
import { partTerms, queryTerms, words } from './terms.js';

export interface QuestionTerm {
  term: string;
  /**
   * `content` names the subject, and `frame` only puts the question. `joined` spans the parts of an
   * identifier or two Chinese words: it makes a match better, but an answer need not have it.
   */
  kind: 'content' | 'frame' | 'joined';
}

/** "What did we decide?" has no other subject. */
const ASKS_FOR_DECISIONS = /\b(?:decided?|choose|chose|chosen)\b/i;

/** By spelling and not by stem, or "provider" would go with "provide". "Go" is a name. */
function isFrameWord(word: string, isFirst: boolean): boolean {
  const written = isFirst ? word.toLowerCase() : word;
  const bare = written.replace(/(?:s|ed|ing)$/, '');
  return [BASE_FORMS.get(written) ?? written, bare, `${bare}e`].some((form) =>
    FRAME_WORDS.has(form),
  );
}

/** `queryTerms`, each with the part that it plays. */
export function questionTerms(query: string): QuestionTerm[] {
  const all = words(query.replace(CHINESE_QUESTION_WORDS, ' '));
  const parts = new Set(all.flatMap(partTerms));
  const subject = all
    .filter((word, at) => !isFrameWord(word, at === 0))
    .flatMap((word) => partTerms(word).filter((term) => term < '\u3400' || !FRAME_WORDS.has(term)));
  const isKeyWords = all.length === parts.size && !/[?？]/.test(query);
  const isAllSubject = subject.length === 0 && (isKeyWords || ASKS_FOR_DECISIONS.test(query));
  return [...new Set([...queryTerms(query), ...parts])].map((term) => {
    if (parts.size > 0 && !parts.has(term)) return { term, kind: 'joined' };
    const isSubject = isAllSubject || parts.size === 0 || subject.includes(term);
    return { term, kind: isSubject ? 'content' : 'frame' };
  });
}
