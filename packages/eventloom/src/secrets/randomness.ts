// Tells `xKq7ZtbW` from `Uint8Array`. Counting distinct characters cannot, at the length of a
// password, so this compares two prices in bits: as words joined into a name, and as random draws.

/**
 * For each of a to z, the letters that often follow it. These 300 pairs are 98% of those in the
 * words of 4,000 files of source and documentation, and 44% of those in random letters.
 */
const FOLLOWERS = `bcdfgiklmnprstuvwxy aeijlorsuy acehiklorstuy adeilorsuy abcdefgilmnopqrstuvwxy
  aefilorstuy aeghilmnorsu aeimortu abcdefglmnoprstvxz es aeins adefilopstuvy abeimopsu
  acdefgiklmnopstuvy abcdefgiklmnoprstuvw aehiloprstuy u abcdefgiklmnoprstuvwy acefhiklmnopstuwy
  acdefhilmoprstuwy abcdefgilmnoprst aeio aehinors aceipt imnpst ae`.split(/\s+/);

/** Random draws must be this much cheaper, which a stray abbreviation does not make them. */
const MARGIN_BITS = 4;
/** More of a value than this settles nothing. */
const ENOUGH = 96;

const isLower = (char: string): boolean => char >= 'a' && char <= 'z';
const isUpper = (char: string): boolean => char >= 'A' && char <= 'Z';
const isDigit = (char: string): boolean => char >= '0' && char <= '9';
const isLetter = (char: string): boolean => isLower(char) || isUpper(char);

function bitsInName(earlier: string, last: string, char: string): number {
  if (isDigit(char)) return isLetter(last) ? 8 : isDigit(last) ? 3.5 : 5;
  if (!isLetter(char)) return '_-./ :'.includes(char) ? 4 : 7;
  if (isDigit(last)) return 7.5;
  if (!isLetter(last)) return 5;
  if (isLower(last) && isUpper(char)) return 8;
  const followers = FOLLOWERS[last.toLowerCase().charCodeAt(0) - 97];
  const pair = followers?.includes(char.toLowerCase()) ? 3.5 : 9;
  const startsOrEndsCapitals = isUpper(last) && isUpper(char) !== isUpper(earlier);
  return pair + (startsOrEndsCapitals ? 3 : 0);
}

function bitsPerDraw(value: string): number {
  if (/^[\da-f-]+$/i.test(value)) return 4;
  return value === value.toLowerCase() || value === value.toUpperCase() ? 5.1 : 6;
}

/** The bits that random draws save. Per character, that is about 1.7 for them and -1.5 for words. */
function savedBits(sample: string): number {
  if (!/[a-z]/i.test(sample)) return 0;
  let bits = 0;
  for (let at = 0; at < sample.length; at++)
    bits += bitsInName(sample.charAt(at - 2), sample.charAt(at - 1), sample.charAt(at));
  return bits - sample.length * bitsPerDraw(sample);
}

/** Whether the value as a whole is likelier drawn at random than made of words. */
export const isRandom = (value: string): boolean =>
  savedBits(value.slice(0, ENOUGH)) >= MARGIN_BITS;

/** Unlike a name with a digest in it. */
export function isWhollyRandom(value: string): boolean {
  const sample = value.slice(0, ENOUGH);
  const perCharacter = /^[A-Za-z\d]{20}/.test(sample) ? 0.3 : 0.8;
  return savedBits(sample) >= Math.max(MARGIN_BITS, sample.length * perCharacter);
}

/** Whether `length` or more letters and digits in a row are random, whatever stands around them. */
export function hasRandomRun(value: string, length: number): boolean {
  if (value.length < length) return false;
  return value.split(/[^A-Za-z\d]+/, 32).some((run) => run.length >= length && isRandom(run));
}
