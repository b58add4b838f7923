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
function nextToken(text: string, from: number): Token | undefined {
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

type Step = string | number;

/** Paths that share their start share their nodes. */
interface PathTree {
  isWanted: boolean;
  children: Map<Step, PathTree>;
}

function toTree(paths: readonly (readonly Step[])[]): PathTree {
  const root: PathTree = { isWanted: false, children: new Map() };
  for (const path of paths) {
    let node = root;
    for (const step of path) {
      const child = node.children.get(step) ?? { isWanted: false, children: new Map() };
      node.children.set(step, child);
      node = child;
    }
    node.isWanted = true;
  }
  return root;
}

/** Adds the wanted values within the one that begins at `first`, and returns where that one ends. */
function collect(text: string, first: Token, node: PathTree | undefined, found: Token[]): number {
  const opening = text.charAt(first.start);
  if (!node || node.isWanted || !'[{'.includes(opening)) {
    const end = valueEnd(text, first);
    if (node?.isWanted) found.push({ start: first.start, end });
    return end;
  }
  let token = nextToken(text, first.end);
  for (let index = 0; token && !']}'.includes(text.charAt(token.start)); index++) {
    let step: Step = index;
    if (opening === '{') {
      step = JSON.parse(text.slice(token.start, token.end)) as string;
      token = nextToken(text, text.indexOf(':', token.end) + 1);
    }
    token &&= nextToken(text, collect(text, token, node.children.get(step), found));
    if (token && text[token.start] === ',') token = nextToken(text, token.end);
  }
  return token?.end ?? text.length;
}

/**
 * Where the values at the paths (keys and array indexes) stand in valid JSON text, in order and
 * without those inside another. A key that is repeated is found each time.
 */
export function findValues(text: string, paths: readonly (readonly Step[])[]): Token[] {
  const [first, found] = [nextToken(text, 0), [] as Token[]];
  if (first) collect(text, first, toTree(paths), found);
  return found;
}
