import { maskIssuedTokens, PRIVATE_KEY } from './known-credentials.js';
import { describesPassword, isCode, isPath, isPlaceholder, MASK, unwrap } from './values.js';
import { looksGenerated, looksRandom } from './values.js';

/** What is known of a value that follows a telling phrase. */
interface Candidate {
  lead: string;
  core: string;
  quoted: boolean;
  /** Whether a word follows it. */
  continues: boolean;
}

/** A pattern with two groups, the lead and the value, and the test that the value must pass. */
type Rule = [pattern: RegExp, isSecret: (candidate: Candidate) => boolean];

const VALUE = /"[^"\r\n]{1,512}"|'[^'\r\n]{1,512}'|`[^`\r\n]{1,512}`|[^\s"'`]{1,2048}/.source;
const SECRET_NAME =
  '(?<!\\b1)pass(?:word|wd|phrase)|(?<!first|second|third|single|multi|render|tests?|old)[_.-]p(?:ass|wd)|secret(?:[_-]?key(?:[_-]?base)?)?|token|credentials?|(?:api|access|private|signing|encryption|master|auth|account)[_-]?key';
const SECRET_FIELD = new RegExp(`(?:${SECRET_NAME}|^authorization|^(?:set-)?cookie|^bearer)$`, 'i');
/** Also as Markdown writes it, in bold. */
const EQUALS = /(?:\\?["']|\*\*)?[ \t]{0,8}(?::=|=>|[:=](?![=:]))(?:\*\*(?= ))?[ \t]{0,8}\\?/
  .source;

const valueAfter = (lead: string, flags = 'gi'): RegExp => new RegExp(`(${lead})(${VALUE})`, flags);

function isAssignedSecret({ lead, core, quoted, continues }: Candidate): boolean {
  const isPassword = /^[^:=]*p(?:ass|wd)/i.test(lead);
  // Parsers have tokens too, and fetch has credentials.
  const isVague = /^(?:token|credential)/.test(lead);
  if (quoted) return !isVague || looksRandom(core) || core.length >= 12;
  // `NAME=value` is a setting, whatever the value looks like; `name = value` is often code.
  const isSetting = /^[^a-z\s]+=$/.test(lead);
  if (isCode(core) && !(isSetting && looksRandom(core))) return false;
  if (isSetting) return isPassword || !(/^\d{1,7}$/.test(core) || isPath(core));
  // A heading in bold that ends in "password" is mostly followed by advice.
  if (!isPassword || (continues && lead.includes('**')))
    return looksRandom(core) || (/\S=$/.test(lead) && core.length >= 12);
  return !describesPassword(core, continues) && !/^[a-z_]*pass(?:word|wd)[a-z_]*$/i.test(core);
}

function isSpokenSecret({ lead, core, quoted, continues }: Candidate): boolean {
  return quoted || (/^pass/i.test(lead) ? !describesPassword(core, continues) : looksRandom(core));
}

const always = (): boolean => true;
const ifRandom = ({ core }: Candidate): boolean =>
  looksRandom(core) && !isCode(core) && !isPath(core);
const ifGenerated = ({ core }: Candidate): boolean => looksGenerated(core) && !isCode(core);

/** Secrets that their place gives away. The value is taken whole. */
const PLACES: Rule[] = [
  [/(:\/\/[^\s:/@"'<>]{0,128}:)([^\s/"'<>]{1,256})(?=@[\w[])/g, always],
  [/(:\/\/)([\w-]{20,256})(?=@\w)/g, ifGenerated],
  [/(hooks\.slack\.com\/services\/|discord\.com\/api\/webhooks\/)([\w/-]{20,})/g, always],
  [/\b((?:(?:Set-)?C|(?:set-)?c)ookie: *)([\w.-]{1,64}=[^\r\n"']+)/g, always],
  [/( (?:-u|--user) ["']?[\w.@-]{1,64}:)((?!\d+\b)[^\s"']{4,})/g, always],
  [/(<(?:password|secret|token|api-?key)>)([^<\s]{1,512})(?=<\/)/gi, always],
  [
    /\b((?:Bearer|[Aa]uthorization["']?: ?["']?(?:Basic|[Tt]oken|bearer)) +)([\w.~+/=-]{8,})/g,
    ({ core }) => !/^[A-Z]?[a-z._-]{1,19}$/.test(core),
  ],
];

/** Secrets that a name or a phrase announces. The value sheds its quotes and punctuation. */
const PHRASES: Rule[] = [
  [
    valueAfter(`(?:${SECRET_NAME})${EQUALS}|--[a-z-]{0,24}(?:password|token|secret|api-key) (?!-)`),
    isAssignedSecret,
  ],
  [
    valueAfter(
      "\\b(?:pass(?:word|phrase|code)|(?:api|secret|access)[ _-]?(?:key|token)|token|secret)(?: (?:for|to|of|on) (?:[\\w.@'-]{1,40} ){0,3}?[\\w.@'-]{1,40})? (?:is|was)(?: now)?:? +",
    ),
    isSpokenSecret,
  ],
  [valueAfter("(?:IDENTIFIED BY|(?:WITH|ENCRYPTED|LOGIN) PASSWORD) (?=')"), always],
  [
    valueAfter(
      '\\b(?:(?:mysql(?:dump|admin)?|mariadb) (?:[^\\s|;&]{1,80} ){0,8}?-p|sshpass -p ?|docker login (?:[^\\s|;&]{1,80} ){0,8}?-p |redis-cli (?:[^\\s|;&]{1,80} ){0,8}?-a )',
      'g',
    ),
    always,
  ],
  [
    valueAfter(
      `\\b(?:pass${EQUALS}(?![$€£\\d])|(?:pwd|(?:api|secret|access) key)${EQUALS}|password(?:'s| to)? |aws_secret_access_key )`,
    ),
    ifRandom,
  ],
  [
    valueAfter(
      `(?:PASSWORD|SECRET|TOKEN|API_KEY)_(?![A-Z_]{0,24}(?:FILE|PATH|DIR|URL|URI|ID|NAME|ARN|TTL)\\b)[A-Z\\d_]{1,24}${EQUALS}`,
      'g',
    ),
    ifRandom,
  ],
  [
    valueAfter(
      `(?<!PUBLIC|PUB|CACHE)_KEY${EQUALS}|[?&](?:key|sig|[\\w-]{0,12}[Ss]ignature)=|"auth"${EQUALS}`,
      'g',
    ),
    ifGenerated,
  ],
];

/** Most text holds no secret; one pass with this spares it the others. */
const WORTH_SCANNING =
  /pass|pwd|secret|token|key|credential|bearer|authoriz|"auth|cookie:|:\/\/| -[upa]|--user|sig(?:nature)?=|identified by/i;

function maskPlaces(text: string, [pattern, isSecret]: Rule): string {
  return text.replace(pattern, (all, lead: string, core: string) =>
    !isPlaceholder(core) && isSecret({ lead, core, quoted: false, continues: false })
      ? lead + MASK
      : all,
  );
}

function maskPhrases(text: string, [pattern, isSecret]: Rule): string {
  let [masked, done] = ['', 0];
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const [, lead = '', value = ''] = match;
    const [quote, core, after] = unwrap(value);
    const start = match.index + lead.length + quote.length;
    const end = start + core.length;
    const continues = after === '' && /^ \p{L}/u.test(text.slice(end, end + 2));
    if (core && !isPlaceholder(core) && isSecret({ lead, core, quoted: quote !== '', continues })) {
      masked += text.slice(done, start) + MASK;
      done = end;
    }
    // What was split off may hold the next parameter of a URL.
    pattern.lastIndex = end;
  }
  return masked + text.slice(done);
}

/** Replaces each secret in the text with `[REDACTED]` and keeps everything around it. */
export function maskSecrets(text: string): string {
  if (text.length < 8) return text;
  const withoutTokens = maskIssuedTokens(text);
  if (!WORTH_SCANNING.test(withoutTokens)) return withoutTokens;
  return PHRASES.reduce(
    maskPhrases,
    PLACES.reduce(maskPlaces, withoutTokens.replace(PRIVATE_KEY, MASK)),
  );
}

/** Whether a JSON field's name says that its whole value is a secret. `max_tokens` does not. */
export function isSecretField(name: string, value: unknown): boolean {
  if (!SECRET_FIELD.test(name)) return false;
  if (typeof value === 'string') return value !== '' && !isPlaceholder(value);
  if (Array.isArray(value)) return value.some((item) => typeof item === 'string');
  return typeof value === 'number' && /pass/i.test(name);
}
