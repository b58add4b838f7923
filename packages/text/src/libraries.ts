import { createRequire } from 'node:module';

type ByLanguage<T> = Partial<Record<string, T>>;

interface Libraries {
  stemmers: ByLanguage<() => (word: string) => string>;
  'stop-words': { wide: ByLanguage<string[]>; narrow: ByLanguage<() => string[]> };
  'common-words': string[][];
  'rare-words': string[][];
}

const loaded: Partial<Libraries> = {};

/** Each is a file of its own, also beside a bundle, so that only a question that needs it pays. */
export function library<Name extends keyof Libraries>(name: Name): Libraries[Name] {
  return (loaded[name] ??= createRequire(import.meta.url)(
    `../assets/${name}.cjs`,
  ) as Libraries[Name]);
}

export function isCommonEnglish(word: string): boolean {
  return library('common-words').some((list) => list.includes(word));
}

export function isEnglishWord(word: string): boolean {
  return isCommonEnglish(word) || library('rare-words').some((list) => list.includes(word));
}
