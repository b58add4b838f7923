import { stemmer } from 'stemmer';
import { BASE_FORMS } from './irregular.js';
import { CHINESE_QUESTION_WORDS, STOP_WORDS } from './stop-words.js';

/** Stored indexes record this; change it with any change to the terms that a text yields. */
export const ANALYSIS_VERSION = 2;

// Coarse ranges, since a Unicode property class makes this hot scan several times slower.
// `analyseWord` applies the exact classes, once per distinct word.
const LETTERS =
  '\\w\\u00c0-\\u1fff\\u2c00-\\u2dff\\u3040-\\ud7ff\\udc00-\\udfff\\uf900-\\ufdff\\ud840-\\ud888\\uff10-\\uffdc';
const WORD = new RegExp(`[${LETTERS}]+(?:[-./'’][${LETTERS}]+)*`, 'g');

const UNSPACED = '\\p{scx=Han}\\p{scx=Hiragana}\\p{scx=Katakana}\\p{sc=Hangul}\\p{sc=Thai}';
const UNSPACED_RUN = new RegExp(`([${UNSPACED}]+)`, 'u');
const PART = /\p{Lu}+(?!\p{Ll}{2})[\p{Ll}\p{N}]*|\p{Lu}?[\p{Ll}\p{Lo}\p{Lm}\p{M}\p{N}]+/gu;
/** The same for ASCII. The Unicode classes take milliseconds to compile, and run slower. */
const ASCII_PART = /[A-Z]+(?![a-z]{2})[a-z\d]*|[A-Z]?[a-z\d]+/g;
const BEYOND_ASCII = /[^ -~]/;
const PLAIN_WORD = /^[A-Za-z][a-z]{0,62}$/;
const CONTRACTION = /(?:n't|'(?:s|d|m|ll|re|ve))$/i;
const MAX_TERM_LENGTH = 64;
const MAX_CACHED_WORDS = 100_000;

/** Lower case without accents, so that "Café" meets "cafe". */
export function fold(text: string): string {
  return withoutAccents(text).toLowerCase();
}

function withoutAccents(text: string): string {
  if (!BEYOND_ASCII.test(text)) return text;
  return text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .normalize('NFC');
}

function stem(word: string): string {
  return /^[a-z]+$/.test(word) ? stemmer(BASE_FORMS.get(word) ?? word) : word;
}

function partsOf(word: string): string[] {
  const parts = word.match(BEYOND_ASCII.test(word) ? PART : ASCII_PART);
  return (parts ?? []).map((part) => part.toLowerCase());
}

/** An identifier yields its parts and itself: `refreshToken` and `refresh_token` then agree. */
function spacedTerms(word: string): string[] {
  const parts = partsOf(word.replace(CONTRACTION, ''));
  const terms = parts.filter((part) => !STOP_WORDS.has(part));
  if (parts.length > 1) terms.push(parts.join(''));
  const fileName = word.includes('/') ? partsOf(word.slice(word.lastIndexOf('/'))) : [];
  if (fileName.length > 1) terms.push(fileName.join(''));
  // `user.refreshToken` is also found by the one name in it.
  const names = word.split(/[-_./]/);
  for (const inner of names.length > 1 ? names.map(partsOf) : [])
    if (inner.length > 1) terms.push(inner.join(''));
  return terms.filter((term) => term.length <= MAX_TERM_LENGTH).map(stem);
}

/** Scripts without spaces yield character pairs. Stored text yields single characters as well. */
function unspacedTerms(run: string, withSingles: boolean): string[] {
  const characters = Array.from(run);
  const pairs = characters.slice(1).map((second, at) => `${characters[at] ?? ''}${second}`);
  return withSingles || pairs.length === 0 ? [...pairs, ...characters] : pairs;
}

/** The word's stretches in scripts with spaces and, at the odd places, in those without. */
function byScript(word: string): string[] {
  const bare = withoutAccents(word).replaceAll('’', "'");
  return BEYOND_ASCII.test(bare) ? bare.split(UNSPACED_RUN) : [bare];
}

/** As `termsOfWord`, for a caller that meets each word once. */
export function analyseWord(word: string, withSingles = true): string[] {
  if (PLAIN_WORD.test(word)) {
    const lower = word.toLowerCase();
    return STOP_WORDS.has(lower) ? [] : [stem(lower)];
  }
  return byScript(word).flatMap((piece, at) =>
    at % 2 ? unspacedTerms(piece, withSingles) : spacedTerms(piece),
  );
}

/** Splits text into words. Paths and identifiers such as `src/auth/token.ts` stay whole. */
export function words(text: string): string[] {
  return text.match(WORD) ?? [];
}

const cache = new Map<string, readonly string[]>();

/** The index terms of one of `words(text)`. Each holds only letters, marks and digits. */
export function termsOfWord(word: string): readonly string[] {
  let terms = cache.get(word);
  if (terms) return terms;
  if (word.length > MAX_TERM_LENGTH) return analyseWord(word);
  if (cache.size >= MAX_CACHED_WORDS) cache.clear();
  // A copy, since the slice that a match returns would keep its whole text alive.
  const copy = Buffer.from(word, 'utf16le').toString('utf16le');
  terms = analyseWord(copy);
  cache.set(copy, terms);
  return terms;
}

/** The distinct terms under which a stored text is found. */
export function textTerms(text: string): Set<string> {
  const terms = new Set<string>();
  for (const word of words(text)) for (const term of termsOfWord(word)) terms.add(term);
  return terms;
}

/** The distinct terms to look up for a question. No character in it is syntax. */
export function queryTerms(query: string): string[] {
  const content = query.replace(CHINESE_QUESTION_WORDS, ' ');
  return [...new Set(words(content).flatMap((word) => analyseWord(word, false)))];
}

let segmenter: Intl.Segmenter | undefined;

/** The terms of a word's own parts, without those that join two of them. */
export function partTerms(word: string): string[] {
  return byScript(word).flatMap((piece, at) => {
    if (at % 2 === 0) return partsOf(piece.replace(CONTRACTION, '')).flatMap(spacedTerms);
    segmenter ??= new Intl.Segmenter('zh', { granularity: 'word' });
    return [...segmenter.segment(piece)].flatMap(({ segment }) => unspacedTerms(segment, false));
  });
}
