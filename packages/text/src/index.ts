export { clip, singleLine } from './clip.js';
export { ANALYSIS_VERSION, fold, queryTerms, termsOfWord, textTerms, words } from './terms.js';
