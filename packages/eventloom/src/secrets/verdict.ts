// Weighs a value's shape, the strength of its name, and how firmly the syntax ties the two.
import { setOf, wordsOf, type Name } from './names.js';
import { hasRandomRun, isRandom, isWhollyRandom } from './randomness.js';
import { isLocation, isStandIn, shapeOf } from './shapes.js';

/**
 * - `literal`: it can only be the name's value, as in quotes or in `NAME=value`.
 * - `alone`: it ends its line or sentence, but may be a variable or an adjective.
 * - `bare`: it may also be a type, an argument or the start of a sentence.
 * - `near`: it only stands beside the name.
 */
export type Tie = 'literal' | 'alone' | 'bare' | 'near';

/** Types, switches and states: never a password, even in quotes. */
const KEYWORDS =
  setOf(`string str text number int integer bool boolean bytes object any unknown null
  nil none undefined true false yes no on off required optional empty missing invalid prompt ask
  include omit inherit auto env value test unset enabled disabled default error foo bar hashed encrypted`);
/** What is said of passwords, and what variables that hold one are called. */
const COMMON_WORDS = setOf(`always never already either unique strong secure insecure unsafe simple
  complex correct incorrect stolen forgotten written hidden chosen broken public private random
  plaintext cleartext absent present different important unusable little enough longer shorter
  better weaker stronger itself something nothing anything everything whatever elsewhere somewhere
  there needless secret varchar buffer binary result digest cipher config options params payload
  content answer current previous candidate attempt confirm credential credentials response output
  source option argument entry record stream symbol function bcrypt scrypt prompt please change
  update expiry length policy manager reset recovery storage rotation plain legacy minimum
  maximum kennwort wachtwoord salasana parola parole passord adgangskode lozinka contrasenya pasahitza`);
const ADJECTIVE_OR_ABSTRACT = /(?:[^e]ed|[ai]ble|ive|ory|ary|ial|nal|ous|less|[st]ion|ity|ment)$/;
const SENTENCE_WORDS = setOf(`the a an is are was be to of for in not no must should can your you
  please or and with at this that from de del di la le ou`);

const CONSTANT = /^_*[A-Z][A-Z\d]*(?:_[A-Z][A-Z\d]*)+$/;
/** The key of a translation or of a theme's colour. */
const DOTTED_NAME = /^[a-z]{2,}(?:\.[a-z][A-Za-z_]+)+\.(?:[a-z]*[A-Z_][A-Za-z_]+|\d00)$/;
const TEST_OR_VARIABLE = /^(?:Test[A-Z_]|test_[a-z]|[A-Za-z]+\$\d$|[a-z]\w+(?:Key|Token|Secret)$)/;

/** `RESET_PASSWORD = 'auth/resetPassword'` and `"password": "Password"` say the name again. */
function repeatsName(value: string, { words }: Name): boolean {
  const said = wordsOf(value);
  if (/^(?:user|pass(?:wd|word)?|pwd?|secret|token|key)$/i.test(value)) return true;
  if (words.length === 1 && /^[a-z]+(?:[A-Z.][a-z]+)+$/.test(value))
    return said.includes(words[0] ?? '');
  const name = words.slice(-2).join('');
  if (words.length > 1 && /^[a-z]+(?:[A-Z][a-z]+)+$/.test(value))
    return said.join('').includes(name);
  return words.length === 1 ? said.join('') === name : said.join('').endsWith(name);
}

/** Lower-case words that make no sentence, or random characters with a space among them. */
function isPassphrase(value: string): boolean {
  const words = value.split(' ');
  if (words.includes('')) return false;
  if (words.length <= 4 && words.every((word) => isRandom(word) || word.length < 5))
    if (value.length >= 16 && isRandom(value)) return true;
  if (!/^[a-z][a-z\d !]+$/.test(value) && !/^[A-Za-z ]+\d+!?$/.test(value)) return false;
  return !wordsOf(value).some(
    (word) => SENTENCE_WORDS.has(word) || KEYWORDS.has(word) || /^(?:pass|token$|key$)/.test(word),
  );
}

/** On a form, in any language. */
function isLabel(value: string): boolean {
  if (/^[A-Z][a-z]+$/.test(value)) return !isChosenWord(value);
  return /^[A-Z].*[\xc0-\uffff]|[\u0100-\uffff]/.test(value);
}

function isChosenWord(word: string): boolean {
  const value = word.replace(/^[A-Z]/, (first) => first.toLowerCase());
  if (/^(?:admin|root|guest)$/.test(value)) return true;
  if (/^[a-z]+(?:-[a-z]+){2,}$/.test(value)) return isPassphrase(value.replaceAll('-', ' '));
  if (!/^[a-z]{6,}$/.test(value) || /pass(?:w|$)|pwd|hash|input|value|text|string/.test(value))
    return false;
  return !COMMON_WORDS.has(value) && !ADJECTIVE_OR_ABSTRACT.test(value);
}

/** Too short to count as random, but capitals start no words in it, as they do in a name. */
const hasStrayCapitals = (value: string): boolean =>
  /^[A-Za-z]{8,16}$/.test(value) &&
  /[a-z][A-Z]/.test(value) &&
  !/^(?:[a-z]{2,}|[A-Z]{1,5})?(?:[A-Z][a-z]{2,}|Id|Db|Pw|Of|To|Or|URL|API)+[A-Z]{0,4}$/.test(value);

const isShortForPassword = ({ words }: Name): boolean =>
  words.length === 1 && /^p(?:ass|wd?)$/.test(words[0] ?? '');

function areWordsSecret(value: string, name: Name, tie: Tie): boolean {
  if (KEYWORDS.has(value.toLowerCase()) || repeatsName(value, name)) return false;
  if (name.strength === 'password') {
    if (tie !== 'literal')
      return tie === 'alone' && (isChosenWord(value) || hasStrayCapitals(value));
    return value.length > 2 && !isLabel(value) && !/[|/:]|^[\d.^~>=<]+$/.test(value);
  }
  if (isShortForPassword(name)) return tie === 'literal' && isChosenWord(value);
  // Tokens are issued, never chosen.
  if (name.strength !== 'secret' || tie !== 'literal' || name.words.includes('token')) return false;
  return (
    value.length >= 8 &&
    /^(?![A-Z][a-z]+$)[A-Za-z][\w-]*$/.test(value) &&
    !wordsOf(value).includes('test')
  );
}

function isTypedSecret(value: string, name: Name, tie: Tie): boolean {
  const { strength, words } = name;
  if (strength === 'key') return false;
  if (tie === 'literal' && strength === 'password') return true;
  if (/^(?=.*(?:String|Token|Array|Buffer|Bytes|Key|Type))(?:[A-Z][a-z]*\d*){2,6}$/.test(value))
    return false;
  if (tie === 'near' && /^[a-z_-]+\/[a-z\d/_-]+$/.test(value)) return false;
  // Variables are numbered too.
  if (/^[a-z_$]*(?:pass(?:word)?|pwd?|token|secret|key|value|arg|param)_?\d$/i.test(value))
    return false;
  if (tie === 'bare' && /^[a-z]\w*$/.test(value) && wordsOf(value).includes(words.at(-1) ?? ''))
    return false;
  if (strength === 'password' || (isShortForPassword(name) && tie !== 'near'))
    return value.length >= 6;
  if (/^(?:test|invalid|expired|valid|bad|wrong)[_-]/.test(value)) return false;
  if (tie === 'literal') return value.length >= (strength === 'secret' ? 6 : 8);
  // Types have a digit between capitalised words.
  if (/^[A-Z][a-z]+\d?[A-Z][A-Za-z]*\d?[A-Za-z]*$/.test(value)) return false;
  return value.length >= 8 && (strength === 'secret' ? tie !== 'near' : tie === 'alone');
}

function isRandomSecret(value: string, { strength, words }: Name, tie: Tie): boolean {
  if (strength === 'password') return true;
  const isToken = /^[\w.:~+/=|%-]+$/.test(value);
  if (tie === 'near' && (!isToken || value.length < 12)) return false;
  if (strength !== 'key') return true;
  if (value.length < 16 || value.includes('\\')) return false;
  if (words.length > 1 || !/^keys?$/.test(words[0] ?? ''))
    return hasRandomRun(value, 20) || isWhollyRandom(value);
  // A bare "key" with a UUID or a digest in it is the key of a row or a cache.
  if (/^[\da-f]{32}$/.test(value)) return tie !== 'near';
  return (
    isToken &&
    /[A-Z]/.test(value) &&
    !/[\da-f]{16}|[\dA-F]{16}/.test(value) &&
    isWhollyRandom(value)
  );
}

/** Whether `value` is the secret that `name` announces. */
export function isSecret(value: string, name: Name, tie: Tie): boolean {
  if (isStandIn(value) || isLocation(value)) return false;
  if (CONSTANT.test(value) && !hasRandomRun(value, 12)) return false;
  if (DOTTED_NAME.test(value) && !hasRandomRun(value, 8)) return false;
  if (tie !== 'literal' && TEST_OR_VARIABLE.test(value)) return false;
  const { strength, words } = name;
  // What is issued has no brackets, commas or escapes.
  if (strength === 'token' && !isShortForPassword(name) && /[()[\]{}<>,\\]/.test(value))
    return false;
  switch (shapeOf(value)) {
    case 'random':
      return isRandomSecret(value, name, tie);
    case 'typed':
      return isTypedSecret(value, name, tie);
    case 'words':
      return areWordsSecret(value, name, tie);
    case 'phrase':
      return (
        tie === 'literal' &&
        (strength === 'password' || strength === 'secret') &&
        isPassphrase(value)
      );
    case 'number':
      if (strength === 'password' || words.at(-1) === 'pin')
        return value.length >= (tie === 'near' ? 6 : 4);
      return strength !== 'key' && value.length >= (strength === 'secret' ? 8 : 16);
  }
}
