import { objectOf, textOf, tryParseObject } from '../input/values.js';

// Private-use characters mark where the page draws something: U+E200, a kind, its fields each after
// U+E202, and U+E201. The format is not published, so a span's shape says what it shows.

const SPAN = /\uE200([^\uE200\uE201]*)\uE201/g;
/** A citation that an interrupted reply left open, and the older kind in lenticular brackets. */
const OTHER_CITATION = /\uE200\w*cite(?:\uE202\w*)*|【[\w:]{1,40}†[^【】\n]{0,200}】/g;
const STRAY_MARK = /[\uE200-\uE206]/g;
/** Sources, pictures and widgets, which are no part of a sentence. */
const DRAWN_APART = /(?:cite|navlist)$|^(?:i|image\w*|finance|forecast|schedule|standing)$/;
const SOURCE_ID = /^turn\d+[a-z_]+\d+/;

/** An entity is `[type, name, hint]`, and a product `[id, name]`. */
const nameIn = (list: unknown): string | undefined =>
  Array.isArray(list) ? textOf(list[1]) : undefined;

function namesInJson(json: string): string {
  const value = tryParseObject(`{"value":${json}}`)?.value;
  if (value === undefined) return /^\[\s*"[^"]*"\s*,\s*"([^"]*)"/.exec(json)?.[1] ?? '';
  const { selections, name, product_name, title } = objectOf(value);
  if (Array.isArray(selections)) return selections.flatMap((each) => nameIn(each) ?? []).join(', ');
  return nameIn(value) ?? textOf(name ?? product_name ?? title) ?? '';
}

/** Of the widgets, only a formula stands in the text. */
function formulaIn(json: string): string {
  const [, widget] =
    Object.entries(tryParseObject(json) ?? {}).find(([name]) => name.startsWith('math_')) ?? [];
  return textOf(objectOf(widget).content) ?? '';
}

function shownBy(span: string): string {
  const [kind = '', first = '', target = ''] = span.split('\uE202');
  if (kind === 'genui') return formulaIn(first);
  if (DRAWN_APART.test(kind) || SOURCE_ID.test(first)) return '';
  if (/^[[{]\s*["[{}]/.test(first)) return namesInJson(first);
  const isLink = /^https?:\/\//.test(target) && target !== first;
  return isLink ? `${first} (${target})`.trim() : first;
}

/** The text as the page showed it, and whether some of its words came from spans. */
export function shownText(marked: string): { text: string; hasSpanWords: boolean } {
  let hasSpanWords = false;
  const text = marked
    .replace(SPAN, (_, span: string) => {
      const shown = shownBy(span);
      hasSpanWords ||= shown !== '';
      return shown;
    })
    .replace(OTHER_CITATION, '')
    .replace(STRAY_MARK, '');
  return { text, hasSpanWords };
}
