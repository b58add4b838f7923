/** A stretch of a text, by its offsets. */
export interface Span {
  start: number;
  end: number;
}

/** In characters. Shorter ones lose their sense, and longer ones spend tokens beside the point. */
const [SHORTEST, LONGEST] = [140, 440];
const LINE = /\S[^\n]*/g;
const SENTENCE_END = /[.!?]["')\]]* +|[。！？；]/g;
const HEADING = /^(?:#{1,6} |\*\*[^*]+\*\*:?\s*$)/;
const INTRODUCES = /:\**\s*$/;

/** A line's sentences. Where there are none, as in code or a log, it is cut at spaces. */
function piecesOf(line: string, offset: number): Span[] {
  const ends = Array.from(line.matchAll(SENTENCE_END), (match) => match.index + match[0].length);
  const pieces: Span[] = [];
  let start = 0;
  for (const end of [...ends, line.length]) {
    while (start < end) {
      const room = line.slice(start, start + LONGEST).replace(/[\ud800-\udbff]$/, '');
      const cut = end - start <= LONGEST ? end : start + (room.lastIndexOf(' ') + 1 || room.length);
      pieces.push({ start: offset + start, end: offset + cut });
      start = cut;
    }
  }
  return pieces;
}

/**
 * Cuts a text where its writer did, at blank lines and headings, and else between lines or
 * sentences. A heading, or a line that ends in a colon, stays with what it introduces.
 */
export function paragraphsOf(text: string): Span[] {
  const spans: Span[] = [];
  let isIntroduced = false;
  for (const { 0: line, index: start } of text.matchAll(LINE)) {
    const open = spans.at(-1);
    const length = open ? open.end - open.start : 0;
    const isHeading = HEADING.test(line);
    const followsBlank = open !== undefined && /\n\s*\n/.test(text.slice(open.end, start));
    let breaks = !isIntroduced && (isHeading || followsBlank) && length >= SHORTEST;
    const staysWhole = line.length + (length < SHORTEST ? length : 0) <= LONGEST;
    for (const piece of staysWhole
      ? [{ start, end: start + line.length }]
      : piecesOf(line, start)) {
      const last = spans.at(-1);
      const isFull =
        !last || (piece.end - last.start > LONGEST && last.end - last.start >= SHORTEST / 2);
      if (breaks || isFull) spans.push(piece);
      else last.end = piece.end;
      breaks = false;
    }
    isIntroduced = isHeading || INTRODUCES.test(line.slice(-8));
  }
  const [before, last] = spans.slice(-2);
  if (!before || !last || last.end - before.end >= SHORTEST / 3) return spans;
  before.end = last.end;
  return spans.slice(0, -1);
}
