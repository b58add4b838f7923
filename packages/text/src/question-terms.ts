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

/** Standing alone, these are mostly verbs and prepositions that any sentence could use. */
const CHINESE_FRAME = /^[用在有做要会能去来给把被对从到和与及或也都就还又再很最这那个些种我你他她它们里上下中时后前为以选该得地着过几多久叫说]$/;

let frame: ReadonlySet<string> | undefined;

/** `queryTerms`, each with the part that it plays. A question of frame words alone is about them. */
export function questionTerms(query: string): QuestionTerm[] {
  const framing = (frame ??= new Set(FRAME_WORDS.split(/\s+/).flatMap(queryTerms)));
  const parts = new Set(words(query.replace(CHINESE_QUESTION_WORDS, ' ')).flatMap(partTerms));
  const isFrame = (term: string): boolean => framing.has(term) || CHINESE_FRAME.test(term);
  const hasContent = [...parts].some((term) => !isFrame(term));
  return [...new Set([...queryTerms(query), ...parts])].map((term) => {
    if (parts.size > 0 && !parts.has(term)) return { term, kind: 'joined' };
    return { term, kind: hasContent && isFrame(term) ? 'frame' : 'content' };
  });
}
