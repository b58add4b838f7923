// Signals for the paragraphs of work. Their weights were fitted on real coding histories.
import { textTerms } from '@zaxy/text';
import { objectsAfter } from '../cue-objects.js';
import { ASKS_TO_REVERT, DECLINES, GIVES_REASON, GIVES_UP, OBJECTS, ORDERS_AWAY } from '../cues.js';
import { TAKES_BACK, TELLS_CHANGE } from '../cues.js';
import type { PassageTable } from '../passages/table.js';
import { TRAITS } from '../passages/traits.js';
import type { Question } from '../question.js';
import type { Excerpt, Excerpts } from './excerpts.js';

/** What a paragraph's signals may look at, besides the paragraph. */
export interface Setting {
  question: Question;
  table: PassageTable;
  excerpts: Excerpts;
  termWeights: ReadonlyMap<string, number>;
  /** The words' score that counts as a full match. */
  best: number;
}

export type ParagraphSignal = (paragraph: Excerpt, setting: Setting) => number;

const PLAIN_WORDS = /(?:^|\s)(?:[A-Za-z][a-z']*|[^\s!-~]+)[,.:]?(?!\S)/g;
const SHOWS_COMMAND = /`[^` ]+ [^`]+`|\$ /;
const LACKS = /\bno\b/gi;
const USUAL_CHARACTERS = 180;
const USUAL_TERMS = { prompt: 50, other: 100 };

const words: ParagraphSignal = ({ match }, { best }) => Math.min(1, match / best);

const nearbyWords: ParagraphSignal = ({ hit, index }, { excerpts, best }) => {
  const all = excerpts.of(hit);
  return (0.08 * (all[index - 1]?.match ?? 0) + 0.2 * (all[index + 1]?.match ?? 0)) / best;
};

/** Two words of the question that stand together here as well. */
const phrases: ParagraphSignal = ({ paired }) => 0.4 * paired;

/** A prompt that objects is about the exchange before it, whatever its words. */
const objection: ParagraphSignal = ({ hit: { passage, signals }, index, text }) =>
  passage.role === 'user' &&
  index === 0 &&
  [OBJECTS, DECLINES, ASKS_TO_REVERT].some((cue) => cue.test(text))
    ? 0.5 * (signals.exchangeBefore ?? 0)
    : 0;

/** It says that what the question asks about is gone, replaced or reverted. */
const removal: ParagraphSignal = ({ text, match, hit }, { termWeights, table }) => {
  if (match === 0) return 0;
  const mayReverse = table.has(hit.event.seq, TRAITS.reverses) && TELLS_CHANGE.test(text);
  const objects = (mayReverse ? [LACKS, GIVES_UP, ORDERS_AWAY, TAKES_BACK] : [LACKS]).flatMap(
    (cues) => objectsAfter(cues, text),
  );
  if (objects.length === 0) return 0;
  let share = 0;
  for (const term of textTerms(objects.join(' '))) share += termWeights.get(term) ?? 0;
  return 0.8 * share;
};

/** A pasted log or a table of file names says less than sentences do. */
const prose: ParagraphSignal = ({ text }) =>
  Math.exp((-0.4 * text.replace(PLAIN_WORDS, '').length) / text.length);

/** The point comes first, and a long paragraph takes the room of two. */
const brevity: ParagraphSignal = ({ text, index }) =>
  Math.max(1, index) ** -0.2 *
  (index > 0 ? 0.95 : 1) *
  Math.max(1, text.length / USUAL_CHARACTERS) ** -0.22;

/** A long text matches by chance, and a long prompt was pasted rather than typed. */
const focus: ParagraphSignal = ({ hit }, { table }) => {
  const terms = table.columns.length[hit.event.seq] ?? 0;
  return hit.passage.role === 'user'
    ? (1 + terms / USUAL_TERMS.prompt) ** -0.33
    : (1 + terms / USUAL_TERMS.other) ** -0.13;
};

/** It gives what was asked for: a reason, a change, or a command. */
const answerKind: ParagraphSignal = ({ text }, { question }) =>
  (question.asksWhy && GIVES_REASON.test(text) ? 1.2 : 1) *
  (question.asksWhether && TELLS_CHANGE.test(text) ? 1.2 : 1) *
  (question.asksHow && SHOWS_COMMAND.test(text) ? 1.25 : 1);

/** These join the signals of the paragraph's passage, and `words` takes the place of its own. */
export const PARAGRAPH_ADDENDS = { words, nearbyWords, phrases, objection, removal };
export const PARAGRAPH_FACTORS = { prose, brevity, focus, answerKind };
