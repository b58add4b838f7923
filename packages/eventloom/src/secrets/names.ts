/**
 * How strongly a name says that its value is a secret. People choose a `password`, so it can be any
 * word. A `secret` is seldom anything else. Parsers have a `token` too, and most things have a `key`.
 */
export type Strength = 'password' | 'secret' | 'token' | 'key';

export interface Name {
  strength: Strength;
  /** In lower case, up to the one that gives the strength. */
  words: string[];
}

export const setOf = (words: string): Set<string> => new Set(words.split(/\s+/));

/** Every name with a strength holds one of these. */
export const NAME_HINT =
  /pass|pw|psw|secret|token|key|auth|cred|salt|sig|sessi[do]|cookie|bearer|psk|pin\b|pat\b|pepper|mnemonic|phrase|(?:recovery|backup).code|appid|hmac|jwt|kennwort|wachtwoord|contrase|senha|пароль|密码|密钥|パスワード|비밀번호/gi;

const PASSWORD =
  /(?:passw(?:or[dt]|d)|pass(?:phrase|code)|pswd|^(?:psk|masterauth|kennwort|wachtwoord|contraseña|senha|пароль)|密码|パスワード|비밀번호)$/;
const SECRET = /(?:secret|(?:api|access|secret|private|priv)key|(?:api|auth|access)token|密钥)$/;
/** `pass` and `pwd` also name a test's result and a folder, but not after these. */
const PASSWORD_OWNERS = setOf(`db database mysql postgres pg redis mongo smtp mail email ftp admin
  root user default auth wifi proxy ldap sql login ssh store key require bind become sudo vault de`);
const KEY_KINDS = setOf(`api access secret private priv signing encryption master auth account app
  license licence client shared preshared subscription admin service session unseal hmac jwt`);
const TOKEN_KINDS = setOf('api access auth refresh bearer secret session private bot admin oauth');
const TOKENS = setOf(
  'token credential credentials creds auth authorization authentication bearer jwt',
);
const KEYS = setOf(`keys secrets tokens passwords salt pepper pin sig signature pat appid hmac
  signing cookie sessionid jsessionid phpsessid`);

/** Before the telling word, these say that the value is public, or only refers to a secret. */
const PUBLIC_KINDS = setOf(`public pub publishable site cache idempotency partition sort foreign row
  object storage host page next continuation cursor sync git gpg restore`);
const ABOUT_A_SECRET = setOf(`existing pull tls is has show hide on forgot forgotten reset change
  invalid missing wrong incorrect require requires use using enter allow enable label error err bad get
  read load fetch find delete`);
/** After the telling word, these leave the name's meaning as it is. */
const VARIANTS =
  setOf(`prod production dev staging test live local old new value data base raw plain
  plaintext text string str hex b v encoded confirmation primary secondary`);
/** After it, these name something else about the secret. */
const PROPERTIES = setOf(`id ids name names file path dir url uri endpoint arn ref type ttl length
  size count prefix header field label version hash digest sha fingerprint algorithm pattern regex
  chars alphabet address`);

/** `X-Api-Key`, `apiKey` and `API_KEY_2` all give "api" and "key". */
export function wordsOf(name: string): string[] {
  return name
    .replace(/([a-z])(?=[A-Z])|([A-Z])(?=[A-Z][a-z])/g, '$1$2 ')
    .toLowerCase()
    .split(/[^a-z\xc0-\uffff]+/)
    .filter(Boolean);
}

function strengthOf(word: string, before = ''): Strength | undefined {
  if (PASSWORD.test(word)) return 'password';
  const [, joined] = /^(.*?)p(?:asse?|wd?)$/.exec(word) ?? [];
  if (joined !== undefined && PASSWORD_OWNERS.has(joined || before)) return 'password';
  if (joined === '') return 'token';
  if (word === 'phrase') return /^(?:pass|seed|recovery)$/.test(before) ? 'password' : undefined;
  if (/^codes?$/.test(word)) return /^(?:recovery|backup)$/.test(before) ? 'secret' : undefined;
  if (word === 'mnemonic' || SECRET.test(word)) return 'secret';
  if (word === 'key' && KEY_KINDS.has(before)) return 'secret';
  if (word === 'token' && TOKEN_KINDS.has(before)) return 'secret';
  if (PUBLIC_KINDS.has(before)) return undefined;
  if (TOKENS.has(word) || word.endsWith('token')) return 'token';
  return KEYS.has(word) || /(?<!pub|public|cache|host|site)key$/.test(word) ? 'key' : undefined;
}

function nameOf(name: string): Name | undefined {
  const words = wordsOf(name);
  // Vault calls a role's password its secret id.
  if (words.slice(-2).join() === 'secret,id') return { strength: 'key', words };
  for (let isQualified = false; words.length > 0; words.pop()) {
    const [word = '', before = ''] = [words.at(-1), words.at(-2)];
    const strength = strengthOf(word, before);
    if (strength) {
      if (isQualified && (strength === 'key' || !/pass|secret|token|key/.test(word))) continue;
      const isAbout = ABOUT_A_SECRET.has(before) || ABOUT_A_SECRET.has(words[0] ?? '');
      return { strength: isAbout || isQualified ? 'key' : strength, words };
    }
    if (PROPERTIES.has(word) || word === 'key') return undefined;
    isQualified ||= !VARIANTS.has(word);
  }
  return undefined;
}

const MAX_REMEMBERED = 4096;
/** The same few names recur in a text, and in the fields of every event. */
const remembered = new Map<string, Name | undefined>();

/** Undefined for a name that suggests no secret, such as `max_length` or `PASSWORD_FILE`. */
export function readName(name: string): Name | undefined {
  if (!remembered.has(name)) {
    if (remembered.size >= MAX_REMEMBERED) remembered.clear();
    // A copy, because a slice would keep its whole text in memory.
    remembered.set(structuredClone(name), nameOf(name));
  }
  return remembered.get(name);
}

/** For a place that says by itself what it holds, such as the password of a URL. */
export const unnamed = (strength: Strength): Name => ({ strength, words: [strength] });
