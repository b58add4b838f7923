import { GIVES_REASON, TELLS_CHANGE } from '../cues.js';
import type { Question } from '../question.js';
import type { Excerpt } from './excerpts.js';

/** What a paragraph's signals may look at, besides the paragraph. */
export interface Reading {
  question: Question;
  /** The words' score that counts as a full match. */
  best: number;
  /** From 0 to 1: how much it shares with the leading paragraphs, beyond the question's words. */
  likeness: (paragraph: Excerpt) => number;
  /** The time of the leading paragraph. */
  leadTime: number;
}

export type ParagraphSignal = (paragraph: Excerpt, reading: Reading) => number;

const PLAIN_WORDS = /(?<=^|\s)(?:[A-Za-z][a-z']*|[^\s!-~]+)[,.:]?(?:\s|$)/g;
const USUAL_CHARACTERS = 180;
const USUAL_TERMS = { prompt: 50, other: 100 };

const words: ParagraphSignal = ({ match }, { best }) => match / best;

const nearbyWords: ParagraphSignal = ({ before, after }, { best }) =>
  (0.1 * (before?.match ?? 0) + 0.3 * (after?.match ?? 0)) / best;

/** Two words of the question that stand together here as well. */
const phrases: ParagraphSignal = ({ paired }) => 0.33 * paired;

/** It speaks of what the best paragraphs speak of, in words that the question lacks. */
const theme: ParagraphSignal = (paragraph, { likeness }) => 0.25 * likeness(paragraph);

const laterChange: ParagraphSignal = (paragraph, { likeness, leadTime }) =>
  paragraph.hit.validFrom > leadTime && TELLS_CHANGE.test(paragraph.text)
    ? 0.45 * likeness(paragraph)
    : 0;

/** A pasted log or a table of file names says less than sentences do. */
const prose: ParagraphSignal = ({ text }) =>
  Math.exp((-0.3 * text.replace(PLAIN_WORDS, '').length) / text.length);

/** The point comes first, and a long paragraph takes the room of two. */
const brevity: ParagraphSignal = ({ text, index }) =>
  (1 + index) ** -0.18 * Math.max(1, text.length / USUAL_CHARACTERS) ** -0.3;

/** A long text matches by chance, and a long prompt was pasted rather than typed. */
const focus: ParagraphSignal = ({ hit, passageTerms }) =>
  hit.passage.role === 'user'
    ? (1 + passageTerms / USUAL_TERMS.prompt) ** -0.35
    : (1 + passageTerms / USUAL_TERMS.other) ** -0.15;

const answersKind: ParagraphSignal = ({ text }, { question }) =>
  (question.asksWhy && GIVES_REASON.test(text) ? 1.2 : 1) *
  (question.asksWhether && TELLS_CHANGE.test(text) ? 1.2 : 1);

/** These join the signals of the paragraph's passage, and `words` takes the place of its own. */
export const PARAGRAPH_ADDENDS = { words, nearbyWords, phrases, theme, laterChange };
export const PARAGRAPH_FACTORS = { prose, brevity, focus, answersKind };
