import { invalidRequest } from '@zaxy/eventloom';
import { singleLine } from '@zaxy/text';
import type { Corpus, Entry } from './corpus.js';
import type { Question, Reply, Returned } from './model.js';
import { holdsAnswer } from './words.js';

/** The name of each metric in JSON, and in print. All run from 0 to 1. */
export const METRICS = {
  recall_at_1: 'any@1',
  recall_at_5: 'any@5',
  recall_at_10: 'any@10',
  all_recall_at_5: 'all@5',
  all_recall_at_10: 'all@10',
  turn_recall_at_10: 'turn R@10',
  evidence_at_2k: 'evidence@2k',
  answer_at_2k: 'answer@2k',
  answer_recall_at_5: 'Answer@5',
  mean_score: 'mean score',
  sure_and_right: 'sure and right',
  answers: 'answers',
  declines: 'declines',
  abstains: 'abstains',
  stale_free: 'stale-free',
  citation_coverage: 'citation coverage',
} as const;

export type Metric = keyof typeof METRICS;
/** A metric that does not apply to a question is absent. Each of a list counts on its own. */
export type Scores = Partial<Record<Metric, number | number[]>>;

const ENOUGH_CHARACTERS = 400;

function shareOf<T>(items: readonly T[], holds: (item: T) => boolean): number {
  return items.filter(holds).length / items.length;
}

/** Whether the prompt holds the text whole, or an unbroken stretch of it that is long enough. */
function showsEnough(prompt: string, { text }: Entry): boolean {
  const flat = singleLine(text);
  for (let at = 0; at === 0 || at + ENOUGH_CHARACTERS <= flat.length; at++)
    if (prompt.includes(flat.slice(at, at + ENOUGH_CHARACTERS))) return true;
  return false;
}

/** Letters and digits alone, since a prompt flattens text and defuses its markup. */
const bare = (text: string): string => text.replace(/[^A-Za-z0-9\u3040-\ud7ff]+/g, '');

function isCited({ citation, content }: Returned, corpus: Corpus): boolean {
  const entry = corpus.find(citation);
  if (!entry || !corpus.isSealed(entry)) return false;
  if (entry.text.includes(content)) return true;
  const whole = bare(entry.text);
  return content.split('…').every((part) => whole.includes(bare(part)));
}

function entriesOf(ids: readonly string[], question: Question, corpus: Corpus): Entry[] {
  const entries = ids.flatMap((id) => corpus.find(id) ?? []);
  if (entries.length > 0) return entries;
  throw invalidRequest(
    `Question ${question.id} names the record ${ids.join(' or ')}, which the history does not have.`,
    'Give the data that these questions were written for.',
  );
}

function rankScores(gold: string[][], hits: readonly (Entry | undefined)[]): Scores {
  const ranked = [...new Set(hits.map((entry) => entry?.conversation))];
  const found = (k: number): number =>
    shareOf(gold, (any) => any.some((id) => ranked.slice(0, k).includes(id)));
  return {
    recall_at_1: Math.ceil(found(1)),
    recall_at_5: Math.ceil(found(5)),
    recall_at_10: Math.ceil(found(10)),
    all_recall_at_5: Math.floor(found(5)),
    all_recall_at_10: Math.floor(found(10)),
  };
}

function recallScores(question: Question, { hits, prompt }: Reply, corpus: Corpus): Scores {
  const evidence = question.evidence.map((ids) => entriesOf(ids, question, corpus));
  const conversations =
    question.conversations?.map((id) => [id]) ??
    evidence.map((any) => any.map(({ conversation }) => conversation));
  const ranked = hits.map(({ citation }) => corpus.find(citation));
  const scores = conversations.length > 0 ? rankScores(conversations, ranked) : {};
  if (evidence.length > 0) {
    const first = ranked.slice(0, 10);
    scores.turn_recall_at_10 = shareOf(evidence, (any) => any.some((one) => first.includes(one)));
    scores.evidence_at_2k = shareOf(evidence, (any) => any.some((one) => showsEnough(prompt, one)));
  }
  const { answer } = question;
  if (answer === undefined) return scores;
  const holds = (texts: string[]): number => Number(holdsAnswer(texts.join('\n'), answer));
  scores.answer_recall_at_5 = holds(hits.slice(0, 5).map(({ content }) => content));
  scores.mean_score = holds([prompt]);
  if (holds(evidence.flat().map(({ text }) => text))) scores.answer_at_2k = scores.mean_score;
  return scores;
}

const VERDICT_METRICS = {
  answerable: 'answers',
  removed: 'declines',
  abstention: 'abstains',
} as const;

function recordScores(question: Question, reply: Reply, corpus: Corpus): Scores {
  const isAnswerable = question.kind === 'answerable';
  const scores = isAnswerable ? recallScores(question, reply, corpus) : {};
  if (reply.answers !== undefined)
    scores[VERDICT_METRICS[question.kind]] = Number(reply.answers === isAnswerable);
  return scores;
}

const plainly = (text: string): string =>
  text.replace(/[`*]/g, '').replace(/\s+/g, ' ').toLowerCase();

/** Here the verdict is judged by what the prompt holds, and not by what the history does. */
function phraseScores(pieces: readonly string[][], { prompt, answers }: Reply): Scores {
  const shown = plainly(prompt);
  const found = pieces.map((any) => Number(any.some((phrase) => shown.includes(plainly(phrase)))));
  const isWhole = pieces.length > 0 && !found.includes(0);
  const scores: Scores = { evidence_at_2k: found };
  if (answers === undefined) return scores;
  if (answers) scores.sure_and_right = Number(isWhole);
  if (isWhole) scores.answers = Number(answers);
  if (pieces.length === 0) scores.abstains = Number(!answers);
  return scores;
}

export function score(question: Question, reply: Reply, corpus: Corpus): Scores {
  const { phrases } = question;
  const scores = phrases ? phraseScores(phrases, reply) : recordScores(question, reply, corpus);
  const returned = [...reply.hits, ...reply.shown];
  if (returned.length > 0)
    scores.citation_coverage = shareOf(returned, (item) => isCited(item, corpus));
  if (question.stale?.length) {
    const stale = entriesOf(question.stale, question, corpus);
    const shown = reply.shown.flatMap(({ citation }) => corpus.find(citation) ?? []);
    scores.stale_free = Number(!shown.some((entry) => stale.includes(entry)));
  }
  return scores;
}
