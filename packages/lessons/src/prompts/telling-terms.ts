import { decodePostings, idfOf, postingsKey } from '@zaxy/retrieval/internal';
import type { Reader } from '../base/reader.js';
import type { Subject } from './subject.js';

export interface TellingTerm {
  term: string;
  stress: number;
  /** The passages that hold it, and how often. Empty for a term that is new to the memory. */
  seqs: Uint32Array;
  counts: Float32Array;
}

const MAX_TERMS = 48;
/** About what one posting takes, so that a list's size tells its length without decoding it. */
const POSTING_BYTES = 2;

/** The rarest and most stressed terms of a prompt. Those that memory lacks fill what room is left. */
export function tellingTerms({ ledger, table }: Reader, { terms }: Subject): TellingTerm[] {
  return [...terms]
    .map(([term, stress]) => {
      const postings = ledger.map.get(postingsKey(term));
      const holders = Math.min(table.passages, postings.length / POSTING_BYTES);
      return { term, stress, postings, worth: holders && stress * idfOf(holders, table.passages) };
    })
    .sort((a, b) => b.worth - a.worth)
    .slice(0, MAX_TERMS)
    .map(({ term, stress, postings }) => ({
      term,
      stress,
      ...decodePostings(postings, table.lastSeq),
    }));
}
