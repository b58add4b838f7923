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
export const ISSUED_TOKEN = new RegExp(
  `(?:(?<![\\w-])|${AFTER_ESCAPE})(?:${WHOLE_WORDS})|(?:(?<![A-Za-z\\d])|${AFTER_ESCAPE})(?:${WORD_PARTS})`,
  'g',
);

const SHORTEST_TOKEN = 15;
const IN_TOKEN = Uint8Array.from({ length: 128 }, (_, unit) =>
  Number(/[\w.:-]/.test(String.fromCharCode(unit))),
);

/** Whether the text has a run long enough to be a token. It skips ahead, at a tenth of the pattern's cost. */
export function mayHoldToken(text: string): boolean {
  for (let end = SHORTEST_TOKEN - 1; end < text.length;) {
    let at = end;
    while (at > end - SHORTEST_TOKEN && IN_TOKEN[text.charCodeAt(at)]) at--;
    if (at === end - SHORTEST_TOKEN) return true;
    end = at + SHORTEST_TOKEN;
  }
  return false;
}

/** A key that was cut short has no END line, so the body is matched by its shape. */
export const PRIVATE_KEY =
  /-----BEGIN [A-Z ]{0,24}PRIVATE KEY(?: BLOCK)?-----(?:(?:(?!-----)[^]){0,16384}-----END [A-Z ]{0,40}-----|(?:(?:\s|\\[nr]){1,8}[A-Za-z\d+/=]{16,}){0,400})/g;
