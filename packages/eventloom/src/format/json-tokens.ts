/** A number as it was spelt. `JSON.parse` loses `5.0` against `5`, and big integers. */
export class SpeltNumber {
  constructor(readonly token: string) {}
}

export interface Token {
  start: number;
  end: number;
}

const BARE_VALUE = /[^\s,:[\]{}"]+/y;

function stringEnd(text: string, start: number): number {
  for (let at = text.indexOf('"', start + 1); at >= 0; at = text.indexOf('"', at + 1)) {
    let slashes = 0;
    while (text[at - 1 - slashes] === '\\') slashes++;
    if (slashes % 2 === 0) return at + 1;
  }
  throw new SyntaxError('Unterminated string in JSON');
}

/**
 * The next string, bare value or punctuation mark at or after `from`. Hand-written because the
 * lossless JSON libraries refuse Python's bare NaN and give no offsets, which erasure needs.
 */
export function nextToken(text: string, from: number): Token | undefined {
  let start = from;
  while (/\s/.test(text.charAt(start))) start++;
  if (start >= text.length) return undefined;
  if (text[start] === '"') return { start, end: stringEnd(text, start) };
  BARE_VALUE.lastIndex = start;
  return { start, end: BARE_VALUE.test(text) ? BARE_VALUE.lastIndex : start + 1 };
}

const NUMBER = /^(?:-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|NaN|-?Infinity)$/;

/** Parses JSON, or Python's dialect of it, handing each number's spelling to `toNumber`. */
export function parseWithNumbers(text: string, toNumber: (token: string) => unknown): unknown {
  // Every string value gains a mark, so that no stored text can pass for a number.
  const parts: string[] = [];
  for (let token = nextToken(text, 0); token; token = nextToken(text, token.end)) {
    const raw = text.slice(token.start, token.end);
    const isKey = raw[0] === '"' && text[nextToken(text, token.end)?.start ?? -1] === ':';
    if (raw[0] === '"' && !isKey) parts.push(`"s${raw.slice(1)}`);
    else parts.push(NUMBER.test(raw) ? `"n${raw}"` : raw);
  }
  return JSON.parse(parts.join(' '), (_key, value: unknown) => {
    if (typeof value !== 'string') return value;
    return value[0] === 'n' ? toNumber(value.slice(1)) : value.slice(1);
  });
}

function valueEnd(text: string, first: Token): number {
  let depth = 0;
  for (let token: Token | undefined = first; token; token = nextToken(text, token.end)) {
    if ('[{'.includes(text.charAt(token.start))) depth++;
    if (']}'.includes(text.charAt(token.start))) depth--;
    if (depth === 0) return token.end;
  }
  throw new SyntaxError('Unterminated value in JSON');
}

/** Where the value at `path` (keys and array indexes) stands in valid JSON text. */
export function findValue(text: string, path: readonly (string | number)[]): Token | undefined {
  let token = nextToken(text, 0);
  for (const step of path) {
    if (!token || text[token.start] !== (typeof step === 'string' ? '{' : '[')) return undefined;
    token = findMember(text, token, step);
  }
  return token && { start: token.start, end: valueEnd(text, token) };
}

function findMember(text: string, opening: Token, step: string | number): Token | undefined {
  let separator: Token | undefined = opening;
  for (let index = 0; separator && !']}'.includes(text.charAt(separator.start)); index++) {
    let value = nextToken(text, separator.end);
    if (!value || ']}'.includes(text.charAt(value.start))) return undefined;
    let name: unknown = index;
    if (typeof step === 'string') {
      name = JSON.parse(text.slice(value.start, value.end));
      value = nextToken(text, text.indexOf(':', value.end) + 1);
    }
    if (!value || name === step) return value;
    separator = nextToken(text, valueEnd(text, value));
  }
  return undefined;
}
