// Counts o200k tokens exactly. Hand-written because no estimate keeps a hard budget (hex costs
// four times the usual guess), and the exact libraries take 240 ms and 64 MB to load.
import { readFileSync } from 'node:fs';

const SLOTS = 1 << 19;
const NO_TOKEN = 0x7fffffff;
/** Merging is quadratic. A longer unbroken run counts a token a byte, which is never too few. */
const MAX_MERGED_BYTES = 4096;
const MAX_CACHED_PIECES = 50_000;

/** Not `\s`, which takes U+FEFF and leaves out U+0085. */
const SPACE = '\\p{White_Space}';
const CONTRACTION = "(?:'(?:[sSdDmMtT]|[lL][lL]|[vVrR][eE]))?";

/** The tokenizer's rule for splitting text, given the contents of its character classes. */
function piecePattern(upper: string, lower: string, letter: string, digit: string): RegExp {
  const lead = `[^\\r\\n${letter}${digit}]?`;
  return new RegExp(
    `${lead}[${upper}]*[${lower}]+${CONTRACTION}|${lead}[${upper}]+[${lower}]*${CONTRACTION}` +
      `|[${digit}]{1,3}| ?[^${SPACE}${letter}${digit}]+[\\r\\n/]*` +
      `|[${SPACE}]*[\\r\\n]+|[${SPACE}]+(?![^${SPACE}])|[${SPACE}]+`,
    'gu',
  );
}

/** Anything but Western European letters, punctuation, arrows, box drawing and emoji. */
const BEYOND_LATIN =
  /[^\0-©«-±¶-¸»¿-ÿ\u2010-\u205e€™\u2190-\u23ff\u2500-\u2775\u{1f300}-\u{1faff}]/u;
const LATIN_PIECE = piecePattern('A-ZÀ-ÖØ-Þ', 'a-zß-öø-ÿ', 'A-Za-zÀ-ÖØ-öø-ÿ', '0-9');
let anyPiece: RegExp | undefined;

/** The Unicode classes take 25 ms to compile, which most checkouts need not pay. */
function piecesOf(text: string): string[] {
  if (!BEYOND_LATIN.test(text)) return text.match(LATIN_PIECE) ?? [];
  const caseless = '\\p{Lm}\\p{Lo}\\p{M}';
  anyPiece ??= piecePattern(`\\p{Lu}\\p{Lt}${caseless}`, `\\p{Ll}${caseless}`, '\\p{L}', '\\p{N}');
  return text.match(anyPiece) ?? [];
}

class Vocabulary {
  private readonly slots: Uint32Array;
  private readonly offsets: Uint32Array;
  private readonly bytes: Uint8Array;

  constructor(file: Buffer) {
    const words = (start: number, count: number): Uint32Array =>
      new Uint32Array(file.buffer, file.byteOffset + 4 * start, count);
    const size = words(0, 1)[0] ?? 0;
    this.slots = words(1, SLOTS);
    this.offsets = words(1 + SLOTS, size + 1);
    this.bytes = file.subarray(4 * (2 + SLOTS + size));
  }

  rank(text: Uint8Array, start: number, end: number): number {
    let hash = 0x811c9dc5;
    for (let at = start; at < end; at++) hash = Math.imul(hash ^ (text[at] ?? 0), 0x01000193);
    for (let slot = hash >>> 13; ; slot = (slot + 1) % SLOTS) {
      const rank = (this.slots[slot] ?? 0) - 1;
      if (rank < 0) return NO_TOKEN;
      const offset = this.offsets[rank] ?? 0;
      if ((this.offsets[rank + 1] ?? 0) - offset !== end - start) continue;
      let at = start;
      while (at < end && text[at] === this.bytes[offset + at - start]) at++;
      if (at === end) return rank;
    }
  }

  /** Byte-pair merging: join the lowest-ranked pair of neighbours until none is a token. */
  count(piece: Uint8Array): number {
    if (piece.length > MAX_MERGED_BYTES) return piece.length;
    if (this.rank(piece, 0, piece.length) !== NO_TOKEN) return 1;
    const starts = Array.from({ length: piece.length + 1 }, (_, at) => at);
    const pairRank = (at: number): number =>
      at + 2 < starts.length ? this.rank(piece, starts[at] ?? 0, starts[at + 2] ?? 0) : NO_TOKEN;
    const ranks = Array.from(piece, (_, at) => pairRank(at));
    for (;;) {
      let lowest = 0;
      for (let at = 1; at < ranks.length; at++)
        if ((ranks[at] ?? 0) < (ranks[lowest] ?? 0)) lowest = at;
      if (ranks[lowest] === NO_TOKEN) return ranks.length;
      starts.splice(lowest + 1, 1);
      ranks.splice(lowest + 1, 1);
      ranks[lowest] = pairRank(lowest);
      if (lowest > 0) ranks[lowest - 1] = pairRank(lowest - 1);
    }
  }
}

let vocabulary: Vocabulary | undefined;
const counts = new Map<string, number>();

export function countTokens(text: string): number {
  vocabulary ??= new Vocabulary(readFileSync(new URL('../assets/o200k.bin', import.meta.url)));
  if (counts.size > MAX_CACHED_PIECES) counts.clear();
  let total = 0;
  for (const piece of piecesOf(text)) {
    let count = counts.get(piece);
    if (count === undefined) {
      count = vocabulary.count(Buffer.from(piece));
      // A longer piece is a slice that would keep its whole text alive.
      if (piece.length < 13) counts.set(piece, count);
    }
    total += count;
  }
  return total;
}
