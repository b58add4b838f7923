import type { SegmentMap } from '@zaxy/segments';
import { queryTerms } from '@zaxy/text';
import { labelCode } from '../passages/columns.js';
import type { Postings } from '../passages/postings.js';
import type { PassageTable } from '../passages/table.js';
import type { Question } from '../question.js';
import { countIn, idfOf, matchTerm, type TermMatch } from './term-match.js';

const [K1, B] = [1.3, 0.7];
/** A word such as "many" or "remind" counts for this much of one that names the subject. */
const FRAME_WEIGHT = 0.4;
/** A speaker's name is mostly in what others say to them, so it points away from their turns. */
const SPEAKER_WEIGHT = 0.1;

/** BM25 over one kind of unit: passages by `seq`, or conversations by number. */
export class UnitScores {
  readonly scores: Float32Array;
  readonly matched: number[] = [];
  best = 0;
  /** The unit with the best score. */
  leader = 0;
  private readonly perLength: number;

  constructor(
    size: number,
    meanLength: number,
    private readonly lengths: Uint32Array,
  ) {
    this.scores = new Float32Array(size);
    this.perLength = B / Math.max(1, meanLength);
  }

  /** A count, as if the unit were of the usual length. */
  scaled(count: number, id: number): number {
    return count / (1 - B + this.perLength * (this.lengths[id] ?? 0));
  }

  addTerm({ seqs: ids, counts }: Postings, weight: number): void {
    const { scores } = this;
    for (let at = 0; at < ids.length; at++) {
      const id = ids[at] ?? 0;
      const count = this.scaled(counts[at] ?? 0, id);
      const before = scores[id] ?? 0;
      if (before === 0) this.matched.push(id);
      const score = before + (weight * count) / (count + K1);
      scores[id] = score;
      if (score <= this.best) continue;
      this.best = score;
      this.leader = id;
    }
  }

  /** The unit's score as a share of the best. */
  share(id: number): number {
    return this.best === 0 ? 0 : (this.scores[id] ?? 0) / this.best;
  }
}

export interface WeighedTerm extends TermMatch {
  /** Its idf, less for a word that only frames the question. */
  weight: number;
  namesSpeaker: boolean;
  /** Its count in each conversation. */
  totals: Float32Array;
}

export interface LexicalMatch {
  passages: UnitScores;
  conversations: UnitScores;
  terms: WeighedTerm[];
  termWeights: Map<string, number>;
  /** The `labelCode` of each speaker that the question names. */
  speakers: number[];
}

/** What a passage's share of the best score gains by counting part of other passages' words. */
export function inContext(
  { passages, terms }: LexicalMatch,
  seq: number,
  others: readonly (readonly [seq: number, part: number])[],
): number {
  const lenders = others.filter(([other]) => passages.share(other) > 0);
  if (lenders.length === 0) return 0;
  let gain = 0;
  for (const match of terms) {
    let lent = 0;
    for (const [other, part] of lenders)
      lent += part * passages.scaled(countIn(match, other), other);
    if (lent === 0) continue;
    const own = passages.scaled(countIn(match, seq), seq);
    gain += match.weight * ((own + lent) / (own + lent + K1) - own / (own + K1));
  }
  return gain / passages.best;
}

/** The term's count in each conversation: by number, and as postings of conversations. */
function byConversation(
  { seqs, counts }: Postings,
  { conversationOf, conversationLengths }: PassageTable,
): { totals: Float32Array; postings: Postings; holders: number } {
  const totals = new Float32Array(conversationLengths.length);
  const ids = new Uint32Array(Math.min(totals.length, seqs.length));
  let size = 0;
  for (let at = 0; at < seqs.length; at++) {
    const id = conversationOf[seqs[at] ?? 0] ?? 0;
    if (id === 0) continue;
    const before = totals[id] ?? 0;
    if (before === 0) ids[size++] = id;
    totals[id] = before + (counts[at] ?? 0);
  }
  const sums = new Float32Array(size);
  let holders = 0;
  for (let at = 0; at < size; at++) if ((sums[at] = totals[ids[at] ?? 0] ?? 0) >= 1) holders++;
  return { totals, postings: { seqs: ids.subarray(0, size), counts: sums }, holders };
}

/** Scores every passage, and every conversation as a whole, that holds any of the terms. */
export function matchTerms(
  map: SegmentMap,
  table: PassageTable,
  question: Question,
  without: readonly string[],
): LexicalMatch {
  const { totalLength } = table;
  const lengths = new Uint32Array(table.conversationLengths);
  const passages = new UnitScores(
    table.lastSeq + 1,
    totalLength / table.passages,
    table.columns.length,
  );
  const conversations = new UnitScores(lengths.length, totalLength / (lengths.length - 1), lengths);
  const names = question.words
    .map((word) => word.replace(/['’]s$/, ''))
    .filter((word) => table.speakers.has(labelCode(word)));
  const nameTerms = names.flatMap(queryTerms);

  const terms = question.terms.map((asked): WeighedTerm => {
    const namesSpeaker = nameTerms.includes(asked.term);
    const widen = asked.kind === 'content' && !namesSpeaker && !without.includes('relatedWords');
    const match = matchTerm(map, table, asked, widen ? question.terms : undefined);
    const isFrame = asked.kind === 'frame' && !without.includes('frameWords');
    const part = namesSpeaker ? SPEAKER_WEIGHT : isFrame ? FRAME_WEIGHT : 1;
    const weight = part * idfOf(match.holders, table.passages);
    passages.addTerm(match, weight);

    const { totals, postings, holders } = byConversation(match, table);
    conversations.addTerm(postings, part * idfOf(holders, lengths.length - 1));
    return { ...match, weight, namesSpeaker, totals };
  });
  const total = terms.reduce((sum, { weight }) => sum + weight, 0);
  const termWeights = new Map(terms.map(({ term, weight }) => [term, weight / total]));
  return { passages, conversations, terms, termWeights, speakers: names.map(labelCode) };
}
