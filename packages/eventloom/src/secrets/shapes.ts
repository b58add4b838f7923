// What a value looks like, whatever it is called.
import { setOf, wordsOf } from './names.js';
import { hasRandomRun, isRandom, isWhollyRandom } from './randomness.js';
import { MASK } from './spans.js';

/** `typed` is what people make up: words with digits or signs, such as `Summer2024!`. */
export type Shape = 'phrase' | 'words' | 'number' | 'typed' | 'random';

/** Terms whose digits are no sign of a password. */
const TERMS =
  /b(?:ase)?(?:32|58|64)|latin1|jwt|(?:secp|p|x)(?:256|384|448|25519)(?:k1)?|utf-?\d+|sha-?\d+|u?int\d+|float\d+|oauth\d|(?:[hre]s|aes|rsa|rfc|pkcs|pbkdf|argon|ed|md|crc|http|ipv|tls|ntlm|es|iso)-?\d+|x509|auth0|[ik]\d+[ns]\b|2fa|e2e|(?:\b|_)(?:[uifsv]|ec)\d{1,2}(?:\b|_)|v\d$|\d+[+-]?(?:bit|byte|char|digit|hour|day|minute|factor)/gi;
/** Versions, times, amounts, escapes, and addresses in memory or on a blockchain. */
const MEASURE =
  /^(?:(?:[a-z]+:)?[~^<>=v]*\d+(?:\.[\dx*]+)+(?:-[\w.-]+)?|-?0x(?:[\dA-Fa-f]{1,16}U?L*|[\dA-Fa-f]{40})|(?:\\[uU][\dA-Fa-f]{4,8})+|[-+~$€£#]?\d[\d.,_:/+TZ-]*(?:%|[a-z]{1,2}|\/[a-z]+)?)$/;
const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/i;

export function shapeOf(value: string): Shape {
  if (/\s/.test(value)) return 'phrase';
  if (/^\d+$/.test(value)) return 'number';
  if (MEASURE.test(value)) return 'words';
  if (hasRandomRun(value, 12) || UUID.test(value)) return 'random';
  const rest = value.replace(TERMS, '');
  if (rest.length >= 8 && isRandom(rest)) return 'random';
  return /\d|.[!@#$%^&*+~]./.test(rest) && /[A-Za-z\xc0-\u04ff]/.test(rest) ? 'typed' : 'words';
}

/** A variable or a template's hole, in a shell, a format string or a configuration language. */
const REFERENCE =
  /^\$[{(]|^\{\{|^#\{|^<%|[$#]\{[^}]*\}|\$\([a-zA-Z_][\w -]*(?:\)|$)|\$\{[\w.]*$|\{\{.*\}\}|^\\?\$(?:[A-Z_][A-Z\d_]*|\d|[a-z_][a-zA-Z_]*\d?)(?:$|[./:[-])|^\w+\|\w+[:|]|^%(?:[sdvq](?:\W|$)|\w+%$|\([\w.:]+\)s$)|^\{[a-z_\d]?[a-z_.]*\}?$|^\{[A-Za-z_.]+\}|^<[^>]*>$|^<[A-Za-z_/-]+$|^\[[A-Za-z _-]*\]?$|^(?:![a-zA-Z][a-z]+|[:@][a-z_]+|__\w+__)$|^ENC[([]|<[$%][a-z_]+>?$|^my[_-][a-z]+$|^\\?\(?\.[*+]|\[\^?(?:a-z|A-Z|0-9)|^(?:arn|urn|vault):|^[[{]+\\*["']/;
const BLANKED = /^[\W_]*$|^(?:YOUR[A-Z]+|your[a-z]+)$|\*{3}|•{3}|x{4}|X{4}|^[xX]{3}$|\.{3}|…/;
const STAND_IN_WORDS = setOf(`your here example placeholder changeme change replace redacted todo
  dummy fake mock sample insert hidden masked`);

/** Whether it only shows where a secret goes, or tells where to find one. */
export function isStandIn(value: string): boolean {
  if (value.startsWith(MASK.slice(0, -1)) || REFERENCE.test(value)) return true;
  if (/[\xc0-\uffff]{2}/.test(value) ? value.includes('…') : BLANKED.test(value))
    return !hasRandomRun(value.replace(/x{4,}/gi, ' '), 16);
  if (/[!@#$%&*]|^[A-Za-z]+\d+$/.test(value)) return false;
  return wordsOf(value).some((word) => STAND_IN_WORDS.has(word)) && !hasRandomRun(value, 12);
}

const LOCATION =
  /^(?:[a-z][a-z\d+]{1,15}:\/\/|(?:~|\.{1,2})[/\\]|[A-Z]:\\|\/(?:[\w.@-]+\/)*[\w.@-]*$)|\.(?:[cm]?[jt]sx?|py|go|rs|rb|java|php|json|ya?ml|toml|txt|md|html|pem|key|crt|pub|p12|jks|env|conf|sh)(?::\d+)*$/;

/** A path or an address. Base64 can start with a slash too. */
export function isLocation(value: string): boolean {
  if (!LOCATION.test(value)) return /^[a-z]+(?:\/[a-z\d_-]{1,40}){3,}$/.test(value);
  return !(/^\/[\w/]+$/.test(value) && value !== value.toLowerCase() && isRandom(value));
}

/** A call, a member, an element or a generic type. */
const EXPRESSION =
  /^[&*!@$([{+-]*([A-Za-z_$][\w$]*)(?:!?[([{]|[)}\],?]|<[\w[(&]|(?:[?!]?\.|::|->|\|)[A-Za-z_$#<])/;
const MEMBERS = /^[&*$]?[A-Za-z_][\w$]*(?:(?:\??\.[A-Za-z_$]{2,})+(?:!?$|[([])|[({]\w*$)/;

/** Whether text without quotes is an expression, or another name with its own value. */
export function isCode(value: string): boolean {
  if (
    /^(?:[A-Za-z][a-z_-]+(?:[A-Z][a-z]{2,})*|[A-Z_]{4,})=[^=]|^[a-z_][a-z\d_]{5,}\(/.test(value) ||
    MEMBERS.test(value)
  )
    return true;
  if (hasRandomRun(value, 14)) return false;
  // A generated password has brackets and dots too, but also both cases, and digits or rare signs.
  const isMixed = /[a-z]/.test(value) && /[A-Z]/.test(value) && /[\d#^~%]/.test(value);
  if (isMixed && value.length >= 10 && isWhollyRandom(value)) return false;
  if (/^(?:[[{(|]|(?:q?r)?\/[\^[(\\]|--?[a-z]|[&*!@][A-Za-z_]+$)/.test(value)) return true;
  const [, head] = EXPRESSION.exec(value) ?? [];
  return head !== undefined && shapeOf(head) === 'words';
}
