import { questionTerms, textTerms } from '@zaxy/text';
import type { Caveat, Hit } from '../contracts.js';
import { DISCARDING_COMMAND, GIVEN_UP, GIVES_UP, RETRACTS, REVERTED } from '../cues.js';
import { idfOf } from '../lanes/term-match.js';
import { isTalk, KINDS } from '../passages/kinds.js';
import { decodePostings, postingsKey } from '../passages/postings.js';
import { TRAITS } from '../passages/traits.js';
import type { Excerpt } from '../ranking/excerpts.js';
import type { Sequel, Trail } from './trail.js';

/** A statement's terms, each with its rarity: 1 for one that a single passage holds. */
type Subject = Map<string, number>;

/** Each is a look-up in the index. */
const MAX_SUBJECT_TERMS = 12;
/** A word in so many passages names no subject. */
const COMMON_HOLDERS = 1000;
/** Rarity is judged as if a small memory were larger. */
const IMAGINED_PASSAGES = 100;
const READ_CANDIDATES = 2;
/** How far from "removed" or "instead of" the thing given up is named. */
const OBJECT_CHARACTERS = 40;
/** The rarity that a later paragraph must share with the statement, and its cue's object too. */
const [SHARED_IN_CONVERSATION, SHARED, SHARED_BY_OBJECT] = [0.7, 1.4, 0.6];
const SENTENCES = /(?<=[.!?])\s+|\n+/;

function sharedBy(text: string, subject: Subject): number {
  let sum = 0;
  for (const term of textTerms(text)) sum += subject.get(term) ?? 0;
  return sum;
}

/** The sentences that hold the most of the question come first, as their words are its answer. */
function termsOf({ text }: Excerpt, { findings }: Trail): string[] {
  const weights = new Map(findings.lexical.termWeights);
  const sentences = text
    .split(SENTENCES)
    .map((sentence) => ({ sentence, weight: sharedBy(sentence, weights) }))
    .sort((a, b) => b.weight - a.weight);
  return questionTerms(sentences.map(({ sentence }) => sentence).join('\n'))
    .filter(({ kind, term }) => kind !== 'frame' && term.length > 1)
    .slice(0, MAX_SUBJECT_TERMS)
    .map(({ term }) => term);
}

function objectsIn(text: string): string[] {
  const after = Array.from(text.matchAll(GIVES_UP), ({ 0: cue, index }) =>
    text.slice(index + cue.length, index + cue.length + OBJECT_CHARACTERS),
  );
  const before = Array.from(text.matchAll(GIVEN_UP), ({ index }) =>
    text.slice(Math.max(0, index - OBJECT_CHARACTERS), index),
  );
  return [
    ...after.map((object) => object.split(/[,;:—(\n]|\. | (?:with|to|for|by|and|because|so) /)[0] ?? ''),
    ...before.map((object) => object.split(/[,;:—\n]|\. /).at(-1) ?? ''),
  ];
}

function caveatIn(later: Excerpt, earlier: Excerpt, subject: Subject): Caveat | undefined {
  const { text } = later;
  const isNear = later.hit.passage.conversation === earlier.hit.passage.conversation;
  let shared = 0;
  for (const [term, rarity] of subject) if (later.terms.has(term)) shared += rarity;
  const isOnSubject = shared >= (isNear ? SHARED_IN_CONVERSATION : SHARED);
  if (isOnSubject && (REVERTED.test(text) || DISCARDING_COMMAND.test(text))) return 'reverted';
  if (isOnSubject && RETRACTS.test(text) && earlier.hit.passage.role === 'assistant')
    return 'retracted';
  // Both may tell of the same change.
  const goneAlready = textTerms(objectsIn(earlier.text).join(' '));
  const standing = new Map([...subject].filter(([term]) => !goneAlready.has(term)));
  const givesItUp = objectsIn(text).some((object) => sharedBy(object, standing) >= SHARED_BY_OBJECT);
  return givesItUp && shared >= SHARED_IN_CONVERSATION ? 'changed' : undefined;
}

/** A later passage, in any conversation, that takes back what a paragraph says. */
export async function revisionOf(excerpt: Excerpt, trail: Trail): Promise<Sequel | undefined> {
  const { table, ledger } = trail.findings;
  const { hit } = excerpt;
  const exchange = table.exchangeOf[hit.event.seq];
  const units = table.passages + IMAGINED_PASSAGES;
  const subject: Subject = new Map();
  const shared = new Map<number, number>();
  const mayReverse = (seq: number): boolean => {
    const kind = table.columns.kind[seq] ?? 0;
    const isOwnAccount = table.exchangeOf[seq] === exchange && table.isWork(seq);
    return (isTalk(kind) || kind === KINDS.command) && !isOwnAccount && trail.isAfter(hit, seq);
  };
  for (const term of termsOf(excerpt, trail)) {
    const { seqs } = decodePostings(ledger.map.get(postingsKey(term)), table.lastSeq, COMMON_HOLDERS);
    if (seqs.length === COMMON_HOLDERS) continue;
    const rarity = idfOf(seqs.length, units) / idfOf(1, units);
    subject.set(term, rarity);
    for (const seq of seqs)
      if (table.has(seq, TRAITS.reverses) && mayReverse(seq))
        shared.set(seq, (shared.get(seq) ?? 0) + rarity);
  }
  // A long passage shares words by chance.
  const candidates = [...shared]
    .filter(([, sum]) => sum >= SHARED_IN_CONVERSATION)
    .map(([seq, sum]) => ({ seq, fit: sum / Math.log(20 + (table.columns.length[seq] ?? 0)) }))
    .sort((a, b) => b.fit - a.fit || b.seq - a.seq);
  for (const { seq } of candidates.slice(0, READ_CANDIDATES)) {
    const later = await trail.after(hit, seq);
    for (const telling of later ? trail.excerpts.of(later) : []) {
      const caveat = caveatIn(telling, excerpt, subject);
      if (later && caveat) return { caveat, passages: [[later, telling]] };
    }
  }
  return undefined;
}
