// Finds where a value ends, with or without quotes, and whether it is a secret.
import type { Name } from './names.js';
import { isCode, shapeOf } from './shapes.js';
import { endOf, matchAt, type Span } from './spans.js';
import { isSecret, type Tie } from './verdict.js';

/** A prefix as in `b'…'`, and a quote, which JSON inside a string escapes. */
const OPENING = /(?:[bfruNL@$#](?=["']))?("""|%?q\{|'''|\\{0,7}["'`]|&quot;|[“‘「])/y;
const CLOSING: Record<string, string> = { '“': '”', '‘': '’', '「': '」', 'q{': '}', '%q{': '}' };
const LONGEST_QUOTED = 1024;
/** A longer value is judged by its start, which keeps the time linear. */
const BARE = /[^\s"'`，。、（）]{1,128}/y;
const REST_OF_BARE = /[^\s"'`\\&;,<)\]}]*/y;
/** The next parameter, an escaped line break, a closing tag or a colour code. */
const NEXT_PART =
  // eslint-disable-next-line no-control-regex -- the escape character starts a colour code
  /[&;,][\w.-]{1,40}[=:]|;[A-Z][a-z]+$|&amp;|\)?\]\(|(?<=^[a-z]+)[)}\]]|%26\w{1,40}(?:%3D|$)|\\[nr]|<\/|<br|\]\]>|\*\*[.,:]?$|\x1b/;
const ENDS_LINE = /[ \t]{0,40}(?:$|[\r\n"'`]|\\[nr]|#)/y;
const ENDS_CLAUSE = /[.,;!)]?(?:$|[\r\n"])|[.,;!] | (?:and|but|for|if|so) /y;

export interface Value {
  span: Span;
  text: string;
  isQuoted: boolean;
}

function quotedAt(text: string, start: number, quote: string): Value | undefined {
  const rest = text.slice(start, start + LONGEST_QUOTED);
  const closing = CLOSING[quote] ?? quote;
  let end = rest.indexOf(closing);
  while (end > 0 && rest[end - 1] === '\\' && rest[end - 2] !== '\\')
    end = rest.indexOf(closing, end + 1);
  const content = rest.slice(0, end);
  if (end < 0 || content.includes('\n')) return undefined;
  // Markdown puts code between backticks.
  return { span: [start, start + end], text: content, isQuoted: quote !== '`' };
}

function bareAt(text: string, start: number): Value | undefined {
  const [run] = matchAt(BARE, text, start) ?? [];
  if (run === undefined) return undefined;
  let end = run.search(NEXT_PART);
  if (end < 0) end = run.length;
  while (end > 0 && '.,;:)]}>\\'.includes(run.charAt(end - 1))) end--;
  return { span: [start, start + end], text: run.slice(0, end), isQuoted: false };
}

export function valueAt(text: string, index: number): Value | undefined {
  const opening = matchAt(OPENING, text, index);
  if (!opening)
    return bareAt(text, /^\*\*\w/.test(text.slice(index, index + 3)) ? index + 2 : index);
  const start = endOf(opening);
  const quoted = quotedAt(text, start, opening[1] ?? '');
  // What starts like this lies between two strings: the quote closed the first.
  if (quoted) return /^(?:[\s,;]|[)\]}.+]+(?:\s|$))/.test(quoted.text) ? undefined : quoted;
  const cutShort = bareAt(text, start);
  return cutShort && shapeOf(cutShort.text) === 'random' ? cutShort : undefined;
}

/** How the syntax ties a name to a value that has no quotes, and to one that has. */
export type Link = 'setting' | 'assignment' | 'sentence' | 'argument' | 'column' | 'neighbour';

function tieOf(link: Link, text: string, { span: [start, end], isQuoted }: Value): Tie {
  const isTicked = text[start - 1] === '`';
  if (link === 'column') return isQuoted ? 'alone' : isTicked ? 'bare' : 'near';
  if (link === 'neighbour') return isQuoted || isTicked ? 'bare' : 'near';
  if (isTicked) return 'bare';
  if (isQuoted || link === 'setting') return 'literal';
  if (link === 'argument') return 'bare';
  return matchAt(link === 'sentence' ? ENDS_CLAUSE : ENDS_LINE, text, end) ? 'alone' : 'bare';
}

/** The value at `index`, if it is the secret that `name` announces. */
export function secretAt(text: string, index: number, name: Name, link: Link): Span | undefined {
  const value = valueAt(text, index);
  if (!value?.text) return undefined;
  const [start, end] = value.span;
  // A setting holds no code, unless it is plainly a call or a member.
  const mayBeCode =
    link !== 'setting' || !/\d/.test(value.text) || /^[a-z_.\d]{4,}[.([]/.test(value.text);
  if (!value.isQuoted && mayBeCode && isCode(value.text)) return undefined;
  if (!isSecret(value.text, name, tieOf(link, text, value))) return undefined;
  const rest = !value.isQuoted && end - start > 120 && matchAt(REST_OF_BARE, text, end);
  return [start, rest ? endOf(rest) : end];
}
