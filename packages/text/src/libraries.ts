// What scripts/build-libraries.js wrote. Each is a file of its own, also beside a bundle, so that
// only a question that needs it pays for it.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';

type ByLanguage<T> = Partial<Record<string, T>>;
type Stemmer = (word: string) => string;

/** Words with a space on each side. The wide list also has some that can be a subject, as "year". */
interface StopWords {
  wide: string;
  narrow: string;
}

const read = (name: string): Buffer =>
  readFileSync(new URL(`../assets/words/${name}`, import.meta.url));

let stemmers: ByLanguage<() => Stemmer> | undefined;
let stopWords: ByLanguage<StopWords> | undefined;
let common: Buffer | undefined;
let rare: Buffer | undefined;

export function stemmerOf(code: string): Stemmer | undefined {
  stemmers ??= createRequire(import.meta.url)('../assets/words/stemmers.cjs') as typeof stemmers;
  return stemmers?.[code]?.();
}

export function stopWordsOf(code: string): StopWords {
  stopWords ??= JSON.parse(read('stop-words.json').toString()) as ByLanguage<StopWords>;
  return stopWords[code] ?? { wide: '', narrow: '' };
}

export function isCommonEnglish(word: string): boolean {
  return (common ??= read('common-english.txt')).includes(` ${word} `);
}

/** Programmers make verbs of nouns, so "sharding" is a word because "shard" is. */
export function isEnglishWord(word: string): boolean {
  return [...new Set([word, word.replace(/(?<=....)(?:ed|ing)$/, '')])].some(
    (form) => isCommonEnglish(form) || (rare ??= read('rare-english.txt')).includes(` ${form} `),
  );
}
