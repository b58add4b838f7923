import type { Ledger } from '@zaxy/projection';
import type { SemanticMatch } from '../contracts.js';
import type { GraphMatch } from '../lanes/graph.js';
import type { LexicalMatch } from '../lanes/verbatim.js';
import { labelCode, ROLE_CODES, speakerKey } from '../passages/columns.js';
import type { PassageTable } from '../passages/table.js';
import type { Question } from '../question.js';

/** What the lanes found, and all else that a signal may look at. */
export interface Findings {
  question: Question;
  ledger: Ledger;
  table: PassageTable;
  lexical: LexicalMatch;
  graph: GraphMatch | undefined;
  semantic: SemanticMatch | undefined;
}

/** Prepares for one question, then rates an event by its sequence number. */
export type Signal = (findings: Findings) => (seq: number) => number;

const words: Signal =
  ({ lexical }) =>
  (seq) =>
    lexical.passages.share(seq);

const meaning: Signal =
  ({ semantic }) =>
  (seq) =>
    semantic?.closeness(seq) ?? 0;

/** A passage in a conversation about the subject beats a passing mention. */
const conversation: Signal =
  ({ lexical, table }) =>
  (seq) => {
    const number = table.conversationOf[seq] ?? 0;
    return 0.8 * (number === 0 ? lexical.passages.share(seq) : lexical.conversations.share(number));
  };

/** An answer seldom repeats the words of the question just before it. */
const neighbours: Signal =
  ({ lexical: { passages }, table: { previous, next } }) =>
  (seq) => {
    const [before, after] = [previous[seq] ?? 0, next[seq] ?? 0];
    const further = passages.share(previous[before] ?? 0) + passages.share(next[after] ?? 0);
    return 0.4 * passages.share(before) + 0.2 * passages.share(after) + 0.15 * further;
  };

const exactName: Signal =
  ({ graph }) =>
  (seq) =>
    graph?.exact.some((fact) => fact.seq === seq) ? 1 : 0;

/** A store's guess at a misspelt word. It shares no term with the question, so it lends no support. */
const nearMiss: Signal =
  ({ graph, lexical }) =>
  (seq) =>
    lexical.passages.share(seq) === 0 && graph?.keyword.some((fact) => fact.seq === seq) ? 0.3 : 0;

const graphLink: Signal =
  ({ graph }) =>
  (seq) =>
    1.5 * (graph?.linked.get(seq) ?? 0);

/** What was recorded on purpose is worth more than what was said in passing. */
const statedFact: Signal =
  ({ table }) =>
  (seq) =>
    table.columns.role[seq] === ROLE_CODES.fact ? 1.4 : 1;

const namedSpeaker: Signal = ({ question, ledger, table }) => {
  const named = question.words
    .map((word) => labelCode(word.replace(/['’]s$/, '')))
    .filter((code) => ledger.map.has(speakerKey(code)));
  return (seq) => {
    const speaker = table.columns.speaker[seq] ?? 0;
    return named.length === 0 || speaker === 0 || named.includes(speaker) ? 1 : 0.65;
  };
};

/** A question about "me" is answered by the user's own words, not by advice that echoes them. */
const ownWords: Signal = ({ question, table }) => {
  const aboutUser = /\b(?:I|my|me)\b/i.test(question.text) && !/\byour?\b/i.test(question.text);
  return (seq) => (aboutUser && table.columns.role[seq] === ROLE_CODES.assistant ? 0.6 : 1);
};

const namedDate: Signal =
  ({ question: { window }, table }) =>
  (seq) => {
    const time = table.columns.time[seq] ?? 0;
    return window && window.from <= time && time <= window.to ? 1.6 : 1;
  };

/** Bounded, so that no amount of praise lifts a passage that does not match. */
const feedback: Signal =
  ({ ledger }) =>
  (seq) =>
    1 + 0.5 * Math.tanh(ledger.votes(seq) / 2);

/** A passage's score is the sum of these, times the product of the factors. */
export const ADDENDS = { words, meaning, conversation, neighbours, exactName, nearMiss, graphLink };
export const FACTORS = { statedFact, namedSpeaker, ownWords, namedDate, feedback };

export type SignalName = keyof typeof ADDENDS | keyof typeof FACTORS;
