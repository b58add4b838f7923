export const MASK = '[REDACTED]';

/** Credentials that their issuer marks with a prefix. */
const ISSUED_TOKEN = new RegExp(
  `(?<![\\w-])(?:${[
    /sk-(?=[\w-]{0,200}?[A-Z\d])[\w-]{16,}/, // OpenAI, Anthropic and their imitators
    /[sr]k_(?:live|test)_\w{10,}|whsec_\w{16,}/, // Stripe
    /gh[pousr]_[A-Za-z\d]{20,}|github_pat_\w{20,}|gl(?:pat|rt|dt)-[\w-]{16,}/,
    /xox[abeprs]-[\w-]{10,}|xapp-\d-[\w-]{10,}/, // Slack
    /(?:AKIA|ASIA)[A-Z\d]{16}\b/, // AWS
    /AIza[\w-]{30,}|ya29\.[\w-]{20,}|GOCSPX-[\w-]{20,}/, // Google
    /(?:npm|hf|gsk|r8|dop_v1|shpat|sbp|lin_api)_[A-Za-z\d]{30,}|(?:xai|pplx)-[A-Za-z\d]{30,}/,
    /pypi-(?=[\w-]{0,40}?[A-Z])[\w-]{20,}|SG\.[\w-]{16,}\.[\w-]{16,}|AGE-SECRET-KEY-\w{20,}/,
    /zaxy_[A-Za-z\d]{32,}/,
    /eyJ[\w-]{8,}\.eyJ[\w-]{4,}\.[\w-]*/, // JSON Web Tokens
  ]
    .map((pattern) => pattern.source)
    .join('|')})`,
  'g',
);

/** A key that was cut short has no END line, so the body is matched by its shape. */
const PRIVATE_KEY =
  /-----BEGIN [A-Z ]{0,24}PRIVATE KEY(?: BLOCK)?-----(?:(?:(?!-----)[^]){0,16384}-----END [A-Z ]{0,40}-----|(?:(?:\s|\\[nr]){1,8}[A-Za-z\d+/=]{16,}){0,400})/g;
const URL_PASSWORD = /(:\/\/[^\s:/@"'<>]{0,128}:)([^\s/"'<>]{1,256})(?=@[\w[])/g;
const WEBHOOK_URL = /(hooks\.slack\.com\/services\/|discord\.com\/api\/webhooks\/)[\w/-]{20,}/g;
const AUTH_SCHEME =
  /\b((?:Bearer|[Aa]uthorization["']?: ?["']?(?:Basic|[Tt]oken|bearer)) +)([\w.~+/=-]{8,})/g;
const COOKIE_HEADER = /\b((?:Set-)?Cookie: *)([\w.-]{1,64}=[^\r\n"']+)/g;
const CURL_USER = /( (?:-u|--user) ["']?[\w.@-]{1,64}:)((?!\d+\b)[^\s"']{4,})/g;

const SECRET_NAME =
  'pass(?:word|wd|phrase)|[_.-]p(?:ass|wd)|secret(?:[_-]?key(?:[_-]?base)?)?|token|credentials?|(?:api|access|private|signing|encryption|master|auth|account)[_-]?key';
const VALUE = /"[^"\r\n]{1,512}"|'[^'\r\n]{1,512}'|`[^`\r\n]{1,512}`|[^\s"'`]{1,2048}/.source;
const ASSIGNMENT = new RegExp(
  `((?:${SECRET_NAME})\\\\?["']?[ \\t]{0,8}(?::=|=>|[:=](?![=:]))[ \\t]{0,8}\\\\?|--[a-z-]{0,24}(?:password|token|secret|api-key) (?!-))(${VALUE})`,
  'gi',
);
const SPOKEN = new RegExp(
  `(\\b(?:pass(?:word|phrase|code)|(?:api|secret|access)[ _-]?(?:key|token)|token|secret)(?: (?:for|to|of|on) (?:[\\w.@'-]{1,40} ){0,3}?[\\w.@'-]{1,40})? (?:is|was)(?: now)?:? +)(${VALUE})`,
  'gi',
);
const SECRET_FIELD = new RegExp(`(?:${SECRET_NAME}|^authorization|^(?:set-)?cookie|^bearer)$`, 'i');

/** Most text holds no secret; one pass with this spares it the others. */
const WORTH_SCANNING =
  /pass|pwd|secret|token|key|credential|bearer|authoriz|cookie:|:\/\/| -u |--user/i;
/** References and stand-ins, which tell a reader where the secret is without giving it. */
const PLACEHOLDER = /^(?:\[REDACTED\]|\$[{(]|\$[A-Z_]+$|%\w+%|<|\{\{|\*+$|x{3,}$|\.{3}|…)/;
const CODE_OR_TYPE =
  /^(?:[[{(!]|[A-Za-z_$][\w$]*(?:[(<[]|(?:\??\.[A-Za-z_$][a-zA-Z_$]*)+(?:$|[([!]))|(?:string|str|number|int|bool(?:ean)?|any|unknown|null|nil|none|undefined|true|false|await|new|required|optional)$)/i;
const DESCRIBES_A_PASSWORD =
  /^(?:not|no|the|an?|in|on|at|to|too|now|still|also|only|just|very|being|what|that|this|same|set|sent|kept|wrong|right|weak|strong|secure|safe|empty|blank|missing|(?:in)?valid|(?:in)?correct|optional|different|long|short|\p{L}+(?:ed|ly|ing))$/iu;

function looksRandom(value: string): boolean {
  return value.length >= 8 && /\d/.test(value) && /[A-Za-z]/.test(value);
}

/** Splits off quotes, or the punctuation that ends a sentence or an expression. */
function unwrap(value: string): [before: string, core: string, after: string] {
  const quote = /^["'`]/.test(value) ? value.charAt(0) : '';
  if (quote) return [quote, value.slice(1, -1), quote];
  const parameter = value.search(/[&;]\w{1,40}=|\\n/);
  let end = parameter < 0 ? value.length : parameter;
  while (end > 0 && '.,;:)}\\'.includes(value.charAt(end - 1))) end--;
  return ['', value.slice(0, end), value.slice(end)];
}

function maskValue(lead: string, value: string, isSecret: (core: string) => boolean): string {
  const [before, core, after] = unwrap(value);
  const secret = core !== '' && !PLACEHOLDER.test(core) && (before !== '' || isSecret(core));
  return lead + before + (secret ? MASK : core) + (before ? after : maskAssignments(after));
}

function maskAssignments(text: string): string {
  return text.replace(ASSIGNMENT, (_all, lead: string, value: string) =>
    maskValue(lead, value, (core) => {
      if (CODE_OR_TYPE.test(core)) return false;
      const isPassword = /^[^:=]*p(?:ass|wd)/i.test(lead);
      // `NAME=value` is a setting, whatever the value looks like; `name = value` is often code.
      if (/^[^a-z\s]+=$/.test(lead)) return isPassword || !/^\d{1,7}$/.test(core);
      if (!isPassword) return looksRandom(core) || (/\S=$/.test(lead) && core.length >= 12);
      return !DESCRIBES_A_PASSWORD.test(core) && !/^[a-z_]*pass(?:word|wd)[a-z_]*$/i.test(core);
    }),
  );
}

function maskSpoken(text: string): string {
  return text.replace(SPOKEN, (_all, lead: string, value: string) =>
    maskValue(lead, value, (core) =>
      /^pass/i.test(lead) ? !DESCRIBES_A_PASSWORD.test(core) : looksRandom(core),
    ),
  );
}

/** Replaces each secret in the text with `[REDACTED]` and keeps everything around it. */
export function maskSecrets(text: string): string {
  if (text.length < 8) return text;
  const withoutTokens = text.replace(ISSUED_TOKEN, MASK);
  if (!WORTH_SCANNING.test(withoutTokens)) return withoutTokens;
  const keepLead = (all: string, lead: string, secret: string): string =>
    PLACEHOLDER.test(secret) ? all : lead + MASK;
  const masked = withoutTokens
    .replace(PRIVATE_KEY, MASK)
    .replace(URL_PASSWORD, keepLead)
    .replace(WEBHOOK_URL, `$1${MASK}`)
    .replace(COOKIE_HEADER, keepLead)
    .replace(CURL_USER, keepLead)
    .replace(AUTH_SCHEME, (all, lead: string, secret: string) =>
      /^[A-Z]?[a-z.-]{1,19}$/.test(secret) ? all : lead + MASK,
    );
  return maskSpoken(maskAssignments(masked));
}

/** Whether a JSON field's name says that its whole value is a secret. `max_tokens` does not. */
export function isSecretField(name: string, value: unknown): boolean {
  if (!SECRET_FIELD.test(name)) return false;
  if (typeof value === 'string') return value !== '' && !PLACEHOLDER.test(value);
  if (Array.isArray(value)) return value.some((item) => typeof item === 'string');
  return typeof value === 'number' && /pass/i.test(name);
}
