export { clip, singleLine } from './clip.js';
export { fold } from './letters.js';
export { analyseWord, ANALYSIS_VERSION, queryTerms } from './terms.js';
export { termsOfWord, textTerms, words } from './terms.js';
export { questionTerms } from './question-terms.js';
export type { QuestionTerm } from './question-terms.js';
export { relatedTerms } from './related.js';
export { enlarged, WordTable } from './word-table.js';
