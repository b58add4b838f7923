import fc from 'fast-check';

const NEARLY_A_MEBIBYTE = 1_040_000;

/** Units that make careless patterns backtrack or recurse when they are repeated. */
const UNITS = [...' \n.aA0"\\[{<-/語\u0301', 'aB', 'a.', 'a ', '\r\n', '😀', '<a>', '\u001b['];

/**
 * Texts of about 1 MiB, each one unit over and over, with an end that spoils a match. Code that is
 * quadratic in them runs for many minutes, so a test needs no clock to catch it.
 */
export function* floods(moreUnits = []) {
  for (const unit of [...UNITS, ...moreUnits]) {
    const bytes = Buffer.byteLength(JSON.stringify(unit)) - 2;
    yield `x${unit.repeat(NEARLY_A_MEBIBYTE / bytes)}§x`;
  }
}

/** Short texts made of the given fragments of a grammar, with noise in between. */
export function jumbles(fragments) {
  const piece = fc.oneof(
    { arbitrary: fc.constantFrom(...fragments, ...UNITS), weight: 5 },
    fc.string({ unit: 'binary', maxLength: 3 }),
  );
  return fc.array(piece, { maxLength: 12, size: 'max' }).map((pieces) => pieces.join(''));
}
