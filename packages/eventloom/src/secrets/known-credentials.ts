import { MASK } from './values.js';

const anyOf = (patterns: readonly RegExp[]): string =>
  patterns.map(({ source }) => source).join('|');

/** These prefixes also end ordinary words, or repeat within a token, so a word must start with them. */
const WHOLE_WORDS = anyOf([
  /sk-(?=[\w-]{0,200}?[A-Z\d])(?=[\w-]{0,200}?[A-Za-z\d]{10})[\w-]{16,}/, // OpenAI, Anthropic
  /pypi-(?=[\w-]{0,40}?[A-Z])[\w-]{20,}/,
  /eyJ[\w-]{8,}\.eyJ[\w-]{4,}\.[\w-]*/, // JSON Web Tokens
  /\d{8,10}:AA[\w-]{33}/, // Telegram
]);
const WORD_PARTS = anyOf([
  /[sr]k_(?:live|test)_\w{10,}|whsec_\w{16,}/, // Stripe
  /gh[pousr]_[A-Za-z\d]{20,}|github_pat_\w{20,}|gl(?:pat|rt|dt)-[\w-]{16,}|dckr_pat_[\w-]{20,}/,
  /xox[abeprs]-[\w-]{10,}|xapp-\d-[\w-]{10,}/, // Slack
  /(?:AKIA|ASIA)[A-Z\d]{16}\b/, // AWS
  /AIza[\w-]{30,}|ya29\.[\w-]{20,}|GOCSPX-[\w-]{20,}/, // Google
  /(?:npm|hf|gsk|r8|dop_v1|shpat|sbp|lin_api)_[A-Za-z\d]{30,}|(?:xai|pplx)-[A-Za-z\d]{30,}/,
  /SG\.[\w-]{16,}\.[\w-]{16,}|AGE-SECRET-KEY-\w{20,}/,
  /zaxy_[A-Za-z\d]{32,}/,
]);
/** An escaped line break, a percent escape and a colour code each end in a letter or a digit. */
const AFTER_ESCAPE = /(?<=\\[nrt]|%[\dA-F]{2}|\[[\d;]{1,12}m)/.source;

/** Credentials that their issuer marks with a prefix. */
const ISSUED_TOKEN = new RegExp(
  `(?:(?<![\\w-])|${AFTER_ESCAPE})(?:${WHOLE_WORDS})|(?:(?<![A-Za-z\\d])|${AFTER_ESCAPE})(?:${WORD_PARTS})`,
  'g',
);

const SHORTEST_TOKEN = 15;
const IN_TOKEN = new Uint8Array(0x10000);
for (let unit = 0; unit < 128; unit++)
  IN_TOKEN[unit] = Number(/[\w.:-]/.test(String.fromCharCode(unit)));

/** Hides the tokens in one run of their characters, which starts at `start` and ends the text. */
function maskRun(text: string, start: number): string {
  let [masked, done] = ['', start];
  ISSUED_TOKEN.lastIndex = start;
  for (let match = ISSUED_TOKEN.exec(text); match; match = ISSUED_TOKEN.exec(text)) {
    masked += text.slice(done, match.index) + MASK;
    done = ISSUED_TOKEN.lastIndex;
  }
  return masked + text.slice(done);
}

/** Tries the pattern only on runs long enough to be a token, and skips ahead at a tenth of its cost. */
export function maskIssuedTokens(text: string): string {
  let [masked, done] = ['', 0];
  for (let end = SHORTEST_TOKEN; end <= text.length;) {
    let start = end;
    while (start > end - SHORTEST_TOKEN && IN_TOKEN[text.charCodeAt(start - 1)]) start--;
    if (end - start < SHORTEST_TOKEN) {
      end = start + SHORTEST_TOKEN;
      continue;
    }
    while (end < text.length && IN_TOKEN[text.charCodeAt(end)]) end++;
    const run = maskRun(text.slice(0, end), start);
    if (run.includes(MASK)) [masked, done] = [masked + text.slice(done, start) + run, end];
    end += 1 + SHORTEST_TOKEN;
  }
  return masked + text.slice(done);
}

/** A key that was cut short has no END line, so the body is matched by its shape. */
export const PRIVATE_KEY =
  /-----BEGIN [A-Z ]{0,24}PRIVATE KEY(?: BLOCK)?-----(?:(?:(?!-----)[^]){0,16384}-----END [A-Z ]{0,40}-----|(?:(?:\s|\\[nr]){1,8}[A-Za-z\d+/=]{16,}){0,400})/g;
