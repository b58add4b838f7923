export const MASK = '[REDACTED]';

/** Where a secret starts and ends in a text. */
export type Span = [start: number, end: number];

/** The match of a sticky pattern at `index`, or the next match of a global one. */
export function matchAt(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(text);
}

export const endOf = (match: RegExpExecArray): number => match.index + match[0].length;

/** Unlike `matchAll`, this keeps the compiled pattern, of which a hook pays for every copy. */
export function* matchesOf(pattern: RegExp, text: string): Generator<RegExpExecArray> {
  for (let match = matchAt(pattern, text, 0); match; match = matchAt(pattern, text, endOf(match)))
    yield match;
}

/** The line up to `index`, as far back as `reach`. A line that ends in a backslash goes on. */
export function lineBefore(text: string, index: number, reach: number): string {
  const before = text.slice(Math.max(0, index - reach), index).replace(/\\\r?\n/g, ' ');
  return before.slice(before.lastIndexOf('\n') + 1);
}

/** Spans that overlap become one mask. */
export function withMasks(text: string, spans: Span[], maskOf: (secret: string) => string): string {
  const merged: Span[] = [];
  for (const [start, end] of spans.sort((a, b) => a[0] - b[0])) {
    const last = merged.at(-1);
    if (last && start < last[1]) last[1] = Math.max(last[1], end);
    else merged.push([start, end]);
  }
  let [masked, done] = ['', 0];
  for (const [start, end] of merged) {
    masked += text.slice(done, start) + maskOf(text.slice(start, end));
    done = end;
  }
  return masked + text.slice(done);
}
