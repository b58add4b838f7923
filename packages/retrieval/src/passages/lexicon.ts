import type { SegmentMap } from '@zaxy/segments';
import { plainLetters, type Lexicon } from '@zaxy/text';
import { decodePostings, postingsKey } from './postings.js';
import type { PassageTable } from './table.js';

// A spelling is a key with no value. Keys are sorted, and merging segments keeps each one once.
const PREFIX = 'word:';

/** By its plain letters, which is how it is looked for, and then as written if that differs. */
export function spellingKey(spelling: string): string {
  const plain = plainLetters(spelling);
  return PREFIX + (plain === spelling ? plain : `${plain} ${spelling}`);
}

const lexicons = new WeakMap<SegmentMap, { seq: number | undefined; words: string[] }>();

function wordsUnder(map: SegmentMap, start: string): string[] {
  return map
    .keys(PREFIX + start)
    .map((key) => key.slice(Math.max(PREFIX.length, key.indexOf(' ') + 1)));
}

/** The whole list is kept until the next event, as each word of a question may ask for it. */
function allWords(map: SegmentMap): string[] {
  let kept = lexicons.get(map);
  if (!kept || kept.seq !== map.cursor?.seq)
    lexicons.set(map, (kept = { seq: map.cursor?.seq, words: wordsUnder(map, '') }));
  return kept.words;
}

/** It may list words from after the table's last event, but counts no holder of them. */
export function lexiconOf(map: SegmentMap, { lastSeq, passages }: PassageTable): Lexicon {
  return {
    passages,
    startingWith: (start) => (start ? wordsUnder(map, start) : allWords(map)),
    has: (spelling) => map.has(PREFIX + spelling),
    holders: (term, most) => decodePostings(map.get(postingsKey(term)), lastSeq, most).seqs.length,
  };
}
