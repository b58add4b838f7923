// Secrets that give themselves away: issued tokens, lines of a private key, and base64 that hides one.
import { issuedTokens } from './issued-tokens.js';
import { nearbySecret } from './nearby.js';
import { areKeyLines, base64Lines } from './private-keys.js';
import { isRandom } from './randomness.js';
import { endOf, matchAt, matchesOf, type Span } from './spans.js';

const SHORTEST_RUN = 15;
const IN_RUN = new Uint8Array(0x10000);
for (const char of 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.:~+/=-')
  IN_RUN[char.charCodeAt(0)] = 1;

/** The next run that is long enough for a token. Skipping ahead costs a tenth of what a pattern does. */
function nextRun(text: string, from: number): Span | undefined {
  for (let end = from + SHORTEST_RUN; end <= text.length;) {
    let start = end;
    while (start > end - SHORTEST_RUN && IN_RUN[text.charCodeAt(start - 1)]) start--;
    if (end - start < SHORTEST_RUN) {
      end = start + SHORTEST_RUN;
      continue;
    }
    while (end < text.length && IN_RUN[text.charCodeAt(end)]) end++;
    return [start + escapeLength(text, start), end];
  }
  return undefined;
}

/** An escaped line break, a percent escape and a colour code each end in letters or digits. */
function escapeLength(text: string, start: number): number {
  const before = text.charAt(start - 1);
  if (before === '\\') return Number('nrt'.includes(text.charAt(start)));
  if (before === '%') return /^[\dA-F]{2}/.test(text.slice(start, start + 2)) ? 2 : 0;
  if (before !== '[' && before !== ';') return 0;
  return /^\d{1,3}m/.exec(text.slice(start, start + 4))?.[0].length ?? 0;
}

/** Most runs are paths and names, with few capitals and digits and no long word. */
function mayBeRandom(text: string, [start, end]: Span): boolean {
  for (let at = start, unusual = 0, word = 0; at < end; at++) {
    const unit = text.charCodeAt(at);
    word = unit >= 97 && unit <= 122 ? word + 1 : 0;
    if ((unit >= 48 && unit <= 57) || (unit >= 65 && unit <= 90)) unusual++;
    if (unusual >= 4 || word >= 16 || (unusual > 0 && word >= 12)) return true;
  }
  return false;
}

const SHORTEST_BASE64 = 32;
const BASE64 = /(?<![A-Za-z\d+/])[A-Za-z\d+/]{32,}={0,2}/g;

/** The start of what base64 stands for, if that is text. */
function decoded(base64: string): string | undefined {
  const text = Buffer.from(base64.slice(0, 2048), 'base64').toString('latin1');
  return /^[ -~\t\r\n]+$|^[ -~\t\r\n]{24,}/.exec(text)?.[0];
}

export function* unnamedSecrets(
  text: string,
  holdsSecret: (text: string) => boolean,
): Generator<Span> {
  let done = 0;
  for (let span = nextRun(text, 0); span; span = nextRun(text, span[1])) {
    if (!mayBeRandom(text, span)) continue;
    const [offset] = span;
    const run = text.slice(...span);
    for (const [start, end] of issuedTokens(run)) yield [offset + start, offset + end];
    const nearby = nearbySecret(text, run, span);
    if (nearby) yield nearby;
    if (run.length < SHORTEST_BASE64) continue;
    for (const match of matchesOf(BASE64, run)) {
      const [base64] = match;
      const first: Span = [offset + match.index, offset + endOf(match)];
      // Paths and digests are made of the same characters.
      if (first[0] < done || !/[A-Z]/.test(base64) || !/[a-z]/.test(base64)) continue;
      if (!/^(?:M[A-Z]|b3B)/.test(base64) && !isRandom(base64)) continue;
      const lines = base64Lines(text, first);
      done = lines.at(-1)?.[1] ?? done;
      if (areKeyLines(text, lines) || holdsSecret(decoded(base64) ?? '')) yield* lines;
    }
  }
}

const SECRET_KIND = /\bkind"?: ?"?Secret\b/g;
const DATA = /\bdata"?: ?(?:\{|\r?\n)/g;
const ENTRY = /\s{0,40}"?[\w.-]{1,80}"?: ?"?([A-Za-z\d+/]{4,}={0,2})"?,?(?=$|[\s}"])/y;

/** Whatever its name, each entry of a Kubernetes Secret is one, in base64. */
export function* kubernetesSecrets(text: string): Generator<Span> {
  if (!text.includes('Secret') || !matchAt(SECRET_KIND, text, 0)) return;
  for (const data of matchesOf(DATA, text)) {
    let entry = matchAt(ENTRY, text, endOf(data));
    for (; entry; entry = matchAt(ENTRY, text, endOf(entry))) {
      const [line, value = ''] = entry;
      const start = entry.index + line.lastIndexOf(value);
      if (value.length % 4 === 0 && (decoded(value) ?? (value.length >= 16 && isRandom(value))))
        yield [start, start + value.length];
    }
  }
}
