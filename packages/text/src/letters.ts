export const BEYOND_ASCII = /[^ -~]/;

/** Letters that Unicode does not take apart, as they are typed on a keyboard that lacks them. */
const TYPED_AS: Partial<Record<string, string>> = {
  ß: 'ss',
  ẞ: 'SS',
  ı: 'i',
  ø: 'o',
  Ø: 'O',
  æ: 'ae',
  Æ: 'Ae',
  œ: 'oe',
  Œ: 'Oe',
  ł: 'l',
  Ł: 'L',
  đ: 'd',
  Đ: 'D',
};
const UNDIVIDED = new RegExp(`[${Object.keys(TYPED_AS).join('')}]`, 'g');

function withoutAccents(text: string): string {
  if (!BEYOND_ASCII.test(text)) return text;
  return text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .normalize('NFC');
}

/** Lower case without accents, so that "Café" meets "cafe". */
export function fold(text: string): string {
  return withoutAccents(text).toLowerCase();
}

/** In its own case, but with "ss" for "ß", one Turkish I, and no accents. */
export function plainLetters(text: string): string {
  if (!BEYOND_ASCII.test(text)) return text;
  return withoutAccents(text).replace(UNDIVIDED, (letter) => TYPED_AS[letter] ?? letter);
}

/** "Müller" as "Mueller", and "år" as "aar". For lower case. */
export function spelledOut(word: string): string {
  return plainLetters(word.replace(/[äöüø]/g, '$&e').replaceAll('å', 'aa'));
}

/** The reverse, which only a guess can be: "queue" has no umlaut. */
export function withUmlauts(word: string): string {
  return word.replace(/(?<![aeq])([aou])e/g, '$1\u0308').normalize();
}
