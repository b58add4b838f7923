import { tagRemover } from '@zaxy/projection/internal';
import { withoutBase64 } from './base64.js';

export const MEMORY_TAG = 'zaxy-memory';

const CHECKOUT_TITLE = '# Memory Checkout';
const CHECKOUT_TITLE_LINE = /^[> \t]{0,8}# Memory Checkout[ \t]*$/m;
const SHORT_CITATION = /\[(?:[\w.-]{1,128}:)?e\d+#[\da-f]{4,}\]/;
const LIST_ITEM = /^\s*(?:> ?)?(?:[-*] |\[(?:[\w.-]{1,128}:)?e\d)/;

export const UNSTORED_TAGS = ['private', MEMORY_TAG];
const withoutUnstored = tagRemover(UNSTORED_TAGS);

/** Whether a tool's output holds a checkout, as text or inside JSON. */
export function holdsCheckout(text: string): boolean {
  return text.includes(CHECKOUT_TITLE) && SHORT_CITATION.test(text);
}

/** Takes out a pasted checkout, from its title to its last cited line, and items quoted from one. */
function withoutCheckouts(text: string): string {
  if (!text.includes('#') || !SHORT_CITATION.test(text)) return text;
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
