/** The words that one memory holds at one time. What is learned of it is kept as long as it is. */
export interface Lexicon {
  /** The `spellingsOf` its words whose `plainLetters` start so. */
  startingWith(start: string): string[];
  /** Whether it holds a word with no accents that is spelt so. */
  has(spelling: string): boolean;
  /** How many passages hold the term, counted up to `most`. */
  holders(term: string, most: number): number;
  readonly passages: number;
}
