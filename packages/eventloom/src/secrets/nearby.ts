// No list of syntaxes is complete. So a plainly random value that has no name of its own is taken
// for the secret that the text around it speaks of.
import { isRandom, isWhollyRandom } from './randomness.js';
import { isCode, isLocation, isStandIn, shapeOf } from './shapes.js';
import { matchesOf, type Span } from './spans.js';

const CUE =
  /passw|passphrase|secret|securestring|token(?!s|iz)|credential|(?:api|access|private|license)[ _-]?key|crypt|cipher|(?:\b|_)(?:login|auth|jwt|admin|pass|pwd?|creds|t?otp|2fa|hmac)(?![a-z])/i;
const [REACH_BACK, REACH_ON] = [120, 60];
/** These names say nothing about their value. */
const NEUTRAL_NAME = /(?:value|default|data|text|body|string|content|result|output)$/i;
/** These say that it identifies something. */
const IDENTIFIER =
  /(?:id|rev|ref|tag|key|name|nonce|state|trace|span|model|voice|folder|sheet|project|org|tenant|request|session|cursor|version|client|account|user|challenge|page|token)s?$/i;
const DIGEST =
  /sha|md5|hash|digest|sum\b|commit|revision|etag|fingerprint|thumbprint|integrity|\bid\b|[_-]id/i;
const SETTING = /\b[A-Z][A-Z\d_]{2,}=["']?$/;
const NAME_BEFORE =
  /(?<![\w.-])([\w.-]+)(?:\\*["'])?(?: ?[:=] ?|>)\\*["'`]?$|(--[\w-]+|\b(?:ID|[iI]d)) ["'`]?$/;
/** Public keys, digests and the ids of a service's objects. */
const NO_SECRET = /^(?:AAAA|MI|[a-z\d]{1,10}[_-](?:[a-z]+_)?[A-Za-z\d+/=]+$)/;

function isOpaque(value: string): boolean {
  const isMixed = /[a-z][^]*[a-z]/.test(value) && /[A-Z][^]*[A-Z]/.test(value);
  const isBase32 = /^[A-Z2-7]{32}$/.test(value);
  return (
    (isMixed || isBase32) && !NO_SECRET.test(value) && isWhollyRandom(value) && !isStandIn(value)
  );
}

/** The secret in a run of a token's characters, if a word nearby says that there is one. */
export function nearbySecret(text: string, run: string, [from, end]: Span): Span | undefined {
  const [value] =
    /(?:^|=)([\w+/-]{16,512}={0,2})\.?$/.exec(run.length > 600 ? '' : run)?.slice(1) ?? [];
  if (value === undefined) return undefined;
  // Forty digits are a commit.
  const isHex = [32, 48, 64].includes(value.length) && /^[\da-f]+$/.test(value);
  if (!(isHex ? isRandom(value) : isOpaque(value)) || isLocation(value)) return undefined;
  const start = from + run.lastIndexOf(value);
  const before = text.slice(Math.max(0, start - REACH_BACK), start);
  const after = text.slice(end, end + REACH_ON);
  if (!/(?:^|[\s"'`({,>=])$/.test(before) || !/^(?:$|[\s"'`)},;<\\])/.test(after)) return undefined;

  const [, name, flag] = NAME_BEFORE.exec(before) ?? [];
  const own = name ?? flag;
  const lines = before.split('\n');
  const [lead = '', rest = ''] = [lines.at(-1), after.split('\n')[0]];
  const standsAlone = /: *\r?\n\s*$/.test(before) && rest.trim() === '';
  let context = lines.slice(-3).join('\n') + rest;
  if (own !== undefined && !NEUTRAL_NAME.test(own)) {
    if (IDENTIFIER.test(own) || DIGEST.test(own)) return undefined;
    // In the environment, what is long, random and no id is a secret under any name.
    if (!isHex && value.length >= 24 && SETTING.test(lead) && !/PUB/.test(own))
      return [start, start + value.length];
    context = lead;
  } else if (isHex && !standsAlone) {
    // Checksums are listed before the names of their files.
    context = /["'`]$/.test(lead) ? lead + rest : lead;
  } else if (own !== undefined) {
    // A pair may give its name after its value.
    context += after;
  }
  if (!CUE.test(context) || /public|-----/i.test(context) || (isHex && DIGEST.test(context)))
    return undefined;
  return [start, start + value.length];
}

const WORD = /[^\s"'`:=,;(){}[\]<>|\\/]+/g;

/** What can only be a password, later in a line that speaks of one: `Vagr4nt!22`, `xZ0Xu3FrKcA2`. */
export function passwordLaterInLine(text: string, from: number): Span | undefined {
  const [line = ''] = text.slice(from, from + REACH_ON + 20).split('\n', 1);
  if (!/\d/.test(line)) return undefined;
  for (const { 0: word, index } of matchesOf(WORD, line)) {
    if (index > REACH_ON - 20) break;
    const value = word.replace(/\.$/, '');
    if (value.length < 8 || value.length > 32 || /[.]/.test(value)) continue;
    if (![/\d/, /[a-z]/, /[A-Z]/].every((kind) => kind.test(value))) continue;
    const isTyped = /^[A-Za-z].*[!#@$%*]/.test(value) && shapeOf(value) !== 'words';
    const isDrawn = /^[A-Za-z\d]{10,}$/.test(value) && isWhollyRandom(value);
    const lead = line.slice(0, index);
    if (!(isTyped || isDrawn) || isStandIn(value) || isCode(value)) continue;
    if (lead.endsWith('/') || DIGEST.test(lead) || /^[(.]\w/.test(line.slice(index + value.length)))
      continue;
    return [from + index, from + index + value.length];
  }
  return undefined;
}
