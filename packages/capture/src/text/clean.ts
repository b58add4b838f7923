import { withoutBase64 } from './base64.js';

export const MEMORY_TAG = 'zaxy-memory';

const CHECKOUT_TITLE = '# Memory Checkout';
const CHECKOUT_TITLE_LINE = /^[> \t]{0,8}# Memory Checkout[ \t]*$/m;
const SHORT_CITATION = /\[e\d+#[\da-f]{4,}\]/;
const LIST_ITEM = /^\s*(?:> ?)?(?:[-*] |\[e\d)/;

/**
 * Makes a function that removes elements with these names, nested ones too. One left open runs to
 * the end of the text. A bare tag in backticks is talk about the tag, and stays.
 */
export function tagRemover(
  names: readonly string[],
  replace: (removed: string) => string = () => '',
): (text: string) => string {
  const tags = new RegExp(`<(/?)(${names.join('|')})(?:\\s[^<>]{0,200})?>`, 'gi');
  return (text) => {
    if (!text.includes('<')) return text;
    let kept = '';
    let from = 0;
    let open = '';
    let depth = 0;
    for (const { 0: tag, 1: closes, 2: name = '', index } of text.matchAll(tags)) {
      const end = index + tag.length;
      if (depth === 0) {
        if (closes || (text[index - 1] === '`' && text[end] === '`')) continue;
        kept += text.slice(from, index);
        [from, open] = [index, name.toLowerCase()];
      }
      if (name.toLowerCase() !== open) continue;
      depth += closes ? -1 : 1;
      if (depth > 0) continue;
      kept += replace(text.slice(from, end));
      from = end;
    }
    return depth > 0 ? kept : kept + text.slice(from);
  };
}

export const UNSTORED_TAGS = ['private', MEMORY_TAG];
const withoutUnstored = tagRemover(UNSTORED_TAGS);

/** Whether a tool's output holds a checkout, as text or inside JSON. */
export function holdsCheckout(text: string): boolean {
  return text.includes(CHECKOUT_TITLE) && SHORT_CITATION.test(text);
}

/** Takes out a pasted checkout, from its title to its last cited line, and items quoted from one. */
function withoutCheckouts(text: string): string {
  if (!text.includes('[e') || !SHORT_CITATION.test(text)) return text;
  const lines = text.split('\n');
  const title = lines.findIndex((line) => CHECKOUT_TITLE_LINE.test(line));
  const isQuoted = (line: string): boolean => LIST_ITEM.test(line) && SHORT_CITATION.test(line);
  const last = lines.findLastIndex((line) => SHORT_CITATION.test(line));
  const inCheckout = (index: number): boolean => title >= 0 && index >= title && index <= last;
  return lines.filter((line, index) => !inCheckout(index) && !isQuoted(line)).join('\n');
}

/** Removes what is never stored, whoever wrote it: private text, Zaxy's own output and base64. */
export function cleanText(text: string): string {
  return withoutBase64(withoutCheckouts(withoutUnstored(text)));
}
