// Private keys, whole or in part: `head`, `tail`, `grep` and a cut output each keep different lines.
import { isRandom } from './randomness.js';
import { endOf, matchAt, type Span } from './spans.js';

const BLOCK =
  /-----? ?BEGIN [A-Z\d ]{0,24}PRIVATE KEY(?: BLOCK)? ?-----?(?:[\w\s+/=:,.()\\]|-(?!---)){16,16384}-----? ?END [A-Z\d ]{0,40}-----?/y;
const BEGIN = /-----? ?BEGIN [A-Z\d ]{0,24}PRIVATE KEY(?: BLOCK)? ?-----?/g;
const BARE_LINES = /(?:(?:\s|\\+[nr]){1,16}[A-Za-z\d+/=]{16,}){1,400}/y;

/** A key from its BEGIN line on. That line alone, as code and prose quote it, is no secret. */
export function* armouredKeys(text: string): Generator<Span> {
  if (!text.includes('PRIVATE KEY')) return;
  for (let begin = matchAt(BEGIN, text, 0), next; begin; begin = matchAt(BEGIN, text, next)) {
    const key = matchAt(BLOCK, text, begin.index) ?? matchAt(BARE_LINES, text, endOf(begin));
    next = endOf(key ?? begin);
    if (key && /[A-Za-z\d+/]{16}/.test(key[0])) yield [begin.index, next];
  }
}

/** How PKCS #1, PKCS #8, SEC 1 and OpenSSH keys start, in base64. */
const FIRST_LINE =
  /^(?:MII...IBA(?:AK|AJ|DAN)|MI[GH].AgE(?:AM|B)|M[HIG][cQ]CAQEE|MC4CAQAw|b3BlbnNzaC1rZXktdjE)/;
/** A line's end, and what may start the next: quotes, indents, a line's number or a file's name. */
const NEXT_LINE =
  /(?:[ "'`,+\\]{0,8}(?:\r?\n|(?:\\r)?\\+n)(?:[\w./-]{1,80}[:-](?=\d+[:-]|[A-Za-z\d+/]{60}))?(?: {0,8}\d{1,6}[→\t:|-])?[ \t"'`>#*-]{0,40}| (?=[A-Za-z\d+/]{60}))([A-Za-z\d+/]{2,}={0,2})(?=$|[\r\n"'`\\…]|\.\.\.| [-A-Za-z\d+/]{5})/y;
const FULL_LINE = 60;

/** The lines of base64 from `first` on, to the short one that ends them. */
export function base64Lines(text: string, first: Span): Span[] {
  const lines = [first];
  for (let [start, end] = first; end - start >= FULL_LINE; lines.push([start, end])) {
    const match = matchAt(NEXT_LINE, text, end);
    const line = match?.[1] ?? '';
    if (!match || !(line.endsWith('=') || line.length >= FULL_LINE || isRandom(line))) break;
    [start, end] = [endOf(match) - line.length, endOf(match)];
  }
  return lines;
}

/** Lines with no mark at all count if they are wrapped as keys are: nobody reads them anyway. */
export function areKeyLines(text: string, lines: Span[]): boolean {
  const [[start, end] = [0, 0]] = lines;
  if (FIRST_LINE.test(text.slice(start, start + 20))) return true;
  const last = lines.at(-1)?.[1] ?? end;
  const mark =
    /(?:BEGIN [A-Z\d ]+-----|(?:Private|Public)-Lines:)(?![^]*-----)/.exec(
      text.slice(Math.max(0, start - 200), start),
    ) ?? /^[^]{0,120}?-----END [A-Z\d ]+/.exec(text.slice(last, last + 180));
  if (mark) return /private/i.test(mark[0]);
  const full = lines.filter(([from, to]) => [64, 65, 70].includes(to - from));
  return full.length >= 2 && !text.startsWith('MII', start);
}
