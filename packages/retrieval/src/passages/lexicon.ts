import type { SegmentMap } from '@zaxy/segments';
import { plainLetters, type Lexicon } from '@zaxy/text/internal';
import { decodePostings, postingsKey } from './postings.js';
import type { PassageTable } from './table.js';

// A spelling is a key with no value. Keys are sorted, and merging segments keeps each one once.
const PREFIX = 'word:';

/** By its plain letters, which is how it is looked for, and then as written if that differs. */
export function spellingKey(spelling: string): string {
  const plain = plainLetters(spelling);
  return PREFIX + (plain === spelling ? plain : `${plain} ${spelling}`);
}

/** It may list words from after the table's last event, but counts no holder of them. */
function newLexicon(map: SegmentMap, { lastSeq, passages }: PassageTable): Lexicon {
  const wordsUnder = (start: string): string[] =>
    map.keys(PREFIX + start).map((key) => key.slice(Math.max(PREFIX.length, key.indexOf(' ') + 1)));
  let all: string[] | undefined;
  return {
    passages,
    startingWith: (start) => (start ? wordsUnder(start) : (all ??= wordsUnder(''))),
    has: (spelling) => map.has(PREFIX + spelling),
    holders: (term, most) => decodePostings(map.get(postingsKey(term)), lastSeq, most).seqs.length,
  };
}

const lexicons = new WeakMap<SegmentMap, { lastSeq: number; lexicon: Lexicon }>();

/** The same one until the next event, so that the words of a question share what it has read. */
export function lexiconOf(map: SegmentMap, table: PassageTable): Lexicon {
  let kept = lexicons.get(map);
  if (kept?.lastSeq !== table.lastSeq)
    lexicons.set(map, (kept = { lastSeq: table.lastSeq, lexicon: newLexicon(map, table) }));
  return kept.lexicon;
}
