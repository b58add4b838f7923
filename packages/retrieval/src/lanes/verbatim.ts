import type { SegmentMap } from '@zaxy/segments';
import { queryTerms, relatedTerms } from '@zaxy/text';
import { labelCode } from '../passages/columns.js';
import { isTalk } from '../passages/kinds.js';
import type { Postings } from '../passages/postings.js';
import type { PassageTable } from '../passages/table.js';
import type { Question } from '../question.js';
import { echoesOf } from './own-question.js';
import { countIn, idfOf, matchTerm, type TermMatch } from './term-match.js';
import { UnitScores, type Shape } from './unit-scores.js';

const CHAT: Shape = { k1: 1.3, b: 0.7 };
/** A passage at work is sought for its best paragraph, so its length and its repeats say less. */
const WORK: Shape = { k1: 0.9, b: 0.55 };
/** A word such as "many" or "remind" counts for this much of one that names the subject. */
const FRAME_WEIGHT = 0.4;
/** A speaker's name is mostly in what others say to them, so it points away from their turns. */
const SPEAKER_WEIGHT = 0.1;
/** Among code and its output, an everyday word is rare and tells little, so rarity counts for less. */
const RARITY_AT_WORK = 0.6;
const NO_TOTALS = new Float32Array();

export interface WeighedTerm extends TermMatch {
  /** Its idf, less for a word that only frames the question. */
  weight: number;
  namesSpeaker: boolean;
  /** Its count in each conversation. */
  totals: Float32Array;
  /** Its count in the talk of each exchange at work. */
  exchangeTotals: Float32Array;
}

export interface LexicalMatch {
  passages: UnitScores;
  exchanges: UnitScores;
  conversations: UnitScores;
  terms: WeighedTerm[];
  termWeights: Map<string, number>;
  /** The `labelCode` of each speaker that the question names. */
  speakers: number[];
  /** The prompts that only put this very question. */
  echoes: ReadonlySet<number>;
  /** The best match in the talk at work, as a share of the best of all. */
  talkShare: number;
}

/** What a passage's share of the best score gains by counting part of other passages' words. */
export function inContext(
  { passages, terms }: LexicalMatch,
  seq: number,
  others: readonly (readonly [seq: number, part: number])[],
): number {
  const lenders = others.filter(([other]) => passages.share(other) > 0);
  if (lenders.length === 0) return 0;
  const { k1 } = passages.shape;
  let gain = 0;
  for (const match of terms) {
    let lent = 0;
    for (const [other, part] of lenders)
      lent += part * passages.scaled(countIn(match, other), other);
    if (lent === 0) continue;
    const own = passages.scaled(countIn(match, seq), seq);
    gain += match.weight * ((own + lent) / (own + lent + k1) - own / (own + k1));
  }
  return gain / passages.best;
}

/** Scores a term in larger units, by its rarity among them. Returns its count in each. */
function addToUnits(
  units: UnitScores,
  { seqs, counts }: Postings,
  unitOf: (seq: number) => number,
  part: number,
): Float32Array {
  const totals = new Float32Array(units.scores.length);
  const ids = new Uint32Array(Math.min(totals.length, seqs.length));
  let size = 0;
  for (let at = 0; at < seqs.length; at++) {
    const id = unitOf(seqs[at] ?? 0);
    if (id === 0) continue;
    const before = totals[id] ?? 0;
    if (before === 0) ids[size++] = id;
    totals[id] = before + (counts[at] ?? 0);
  }
  const sums = new Float32Array(size);
  let holders = 0;
  for (let at = 0; at < size; at++) if ((sums[at] = totals[ids[at] ?? 0] ?? 0) >= 1) holders++;
  const weight = part * idfOf(holders, totals.length - 1);
  units.addTerm({ seqs: ids.subarray(0, size), counts: sums }, weight);
  return totals;
}

function outsideCommits(match: TermMatch, table: PassageTable): TermMatch {
  const { seqs, counts } = match;
  const isOther = (_: number, at: number): boolean => !table.isCommit(seqs[at] ?? 0);
  return { ...match, seqs: seqs.filter(isOther), counts: counts.filter(isOther) };
}

/** Scores every passage, and every exchange and conversation as a whole, that holds any of the terms. */
export function matchTerms(
  map: SegmentMap,
  table: PassageTable,
  question: Question,
  without: readonly string[],
  skipsCommits = false,
): LexicalMatch {
  const { totalLength, conversationLengths, conversationOf, exchangeOf, columns } = table;
  const hasWork = table.working.size > 0;
  const hasChat = table.working.size < conversationLengths.length - 1;
  const shape = hasWork ? WORK : CHAT;
  const passages = new UnitScores(
    table.lastSeq + 1,
    totalLength / table.passages,
    table.columns.length,
    shape,
  );
  const unitsOf = (lengths: readonly number[], total: number): UnitScores =>
    new UnitScores(lengths.length, total / Math.max(1, lengths.length - 1), lengths, shape);
  const conversations = unitsOf(conversationLengths, totalLength);
  const exchanges = unitsOf(hasWork ? table.exchanges.lengths : [], table.exchanges.totalLength);
  const inConversation = (seq: number): number => conversationOf[seq] ?? 0;
  const inTalk = (seq: number): number =>
    isTalk(columns.kind[seq] ?? 0) && table.isWork(seq) ? (exchangeOf[seq] ?? 0) : 0;
  const names = question.words
    .map((word) => word.replace(/['’]s$/, ''))
    .filter((word) => table.speakers.has(labelCode(word)));
  const nameTerms = names.flatMap(queryTerms);

  const isUnasked = (term: string): boolean => question.terms.every((each) => each.term !== term);

  const terms = question.terms.map((asked): WeighedTerm => {
    const namesSpeaker = nameTerms.includes(asked.term);
    const widen = asked.kind === 'content' && !namesSpeaker && !without.includes('relatedWords');
    const others = widen ? relatedTerms(asked.term) : [];
    const found = matchTerm(map, table, asked, others.filter(isUnasked));
    const match = skipsCommits ? outsideCommits(found, table) : found;
    const isFrame = asked.kind === 'frame' && !without.includes('frameWords');
    const part = namesSpeaker ? SPEAKER_WEIGHT : isFrame ? FRAME_WEIGHT : 1;
    const weight = part * idfOf(match.holders, table.passages) ** (hasWork ? RARITY_AT_WORK : 1);
    passages.addTerm(match, weight);

    const totals = hasChat ? addToUnits(conversations, match, inConversation, part) : NO_TOTALS;
    const exchangeTotals = hasWork ? addToUnits(exchanges, match, inTalk, part) : NO_TOTALS;
    return { ...match, weight, namesSpeaker, totals, exchangeTotals };
  });
  const total = terms.reduce((sum, { weight }) => sum + weight, 0);
  const termWeights = new Map(terms.map(({ term, weight }) => [term, weight / total]));
  const echoes = echoesOf(terms, passages, table);
  const pending = [...echoes].filter((seq) => table.replyTo(seq) === 0);
  passages.disregard(new Set(pending));
  exchanges.disregard(new Set(pending.map(inTalk)));
  let talkShare = 0;
  for (const seq of hasWork ? passages.matched : [])
    if (passages.share(seq) > talkShare && inTalk(seq) && !echoes.has(seq))
      talkShare = passages.share(seq);
  const speakers = names.map(labelCode);
  return { passages, exchanges, conversations, terms, termWeights, speakers, echoes, talkShare };
}
