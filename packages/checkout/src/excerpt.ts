import { textTerms } from '@zaxy/text';

interface Piece {
  start: number;
  end: number;
}

/** Sentences, and runs of this length where there are none, as in code or a log. */
const MAX_PIECE = 160;
const SENTENCE_END = /[.!?]+["')\]]* |[。！？；]/g;

function piecesOf(text: string): Piece[] {
  const pieces: Piece[] = [];
  const ends = Array.from(text.matchAll(SENTENCE_END), (match) => match.index + match[0].length);
  let start = 0;
  for (const end of [...ends, text.length]) {
    while (end - start > MAX_PIECE) {
      const space = text.slice(start, start + MAX_PIECE).lastIndexOf(' ');
      const cut = start + (space > 0 ? space + 1 : MAX_PIECE);
      pieces.push({ start, end: cut });
      start = cut;
    }
    if (end > start) pieces.push({ start, end });
    start = end;
  }
  return pieces;
}

/** The stretch of at most `length` characters that holds the most of the question. */
export function excerpt(
  text: string,
  termWeights: ReadonlyMap<string, number>,
  length: number,
): string {
  if (text.length <= length) return text;
  const pieces = piecesOf(text);
  const matches = pieces.map(({ start, end }) =>
    [...textTerms(text.slice(start, end))].filter((term) => termWeights.has(term)),
  );

  let best = { start: 0, end: length, score: 0 };
  pieces.forEach(({ start }, first) => {
    // Starting a piece early keeps some of what led up to the match.
    if (!matches[first]?.length && !matches[first + 1]?.length) return;
    const seen = new Set<string>();
    let [end, score] = [start + length, 0];
    for (let at = first; (pieces[at]?.end ?? Infinity) - start <= length; at++) {
      end = pieces[at]?.end ?? end;
      for (const term of matches[at] ?? []) {
        score += (termWeights.get(term) ?? 0) * (seen.has(term) ? 0.1 : 1);
        seen.add(term);
      }
    }
    if (score > best.score) best = { start, end, score };
  });
  const cut = text.slice(best.start, best.end).trim().toWellFormed();
  return `${best.start > 0 ? '…' : ''}${cut}${best.end < text.length ? '…' : ''}`;
}
