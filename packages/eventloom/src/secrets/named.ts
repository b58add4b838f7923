// Secrets that a name announces. Each syntax only says where the value may be; verdict.ts decides.
import { headerSecrets } from './headers.js';
import { NAME_HINT, readName, type Name } from './names.js';
import { passwordLaterInLine } from './nearby.js';
import { isRandom } from './randomness.js';
import { columnSecrets, insertedSecrets } from './tables.js';
import { endOf, matchAt, matchesOf, type Span } from './spans.js';
import { secretAt, type Link } from './values.js';

const LONGEST_NAME = 80;
const REST_OF_NAME = /[\w.ñ-]{0,80}/y;
/** The line before a name is read no further back than this. */
const REACH = 60;

interface Mention {
  name: Name;
  /** As it is written, with the dashes of a flag. */
  written: string;
  before: string;
  end: number;
}

const sticky = (...parts: RegExp[]): RegExp =>
  new RegExp(parts.map(({ source }) => source).join(''), 'iy');

/** What closes a name: a quote, bold type, and the bracket of an index. */
const CLOSE = /(?:\\{0,7}["'`]|\*\*|&quot;)?\]?/;
const GAP = /[ \t]{0,80}/;
const BEFORE_QUOTE = /(?=[bruNL@]?\\{0,7}["'`])/;
/** A line break, with the number that a viewer puts before the next line, or a diff's sign. */
const NEXT_LINE = /(?:\r?\n|\\n)(?: {0,8}\d{1,6}[→\t:-]|[+-])?[ \t]{0,80}/;

const ASSIGNS = sticky(
  CLOSE,
  GAP,
  /(:=|=>|<-|(?:\?|\|\||\?\?)?=(?!=)|:(?!:|-[^\s}]{0,128}\})|：|%3D)(?:\*\*(?= ))?/,
  GAP,
);
/** What may stand between the sign and the value: YAML's block, tag or anchor, or a list's start. */
const VALUE_LEAD = new RegExp(
  `(?:[|>][-+]?|[(\\[\\\\])?${NEXT_LINE.source}(?:- )?(?![\\w"'.-]{1,80} ?[:=](?:\\s|["']))|(?:!!|&)\\w{1,40} |\\[ ?(?=\\\\?["'])`,
  'y',
);

/** Other ways from the end of a name to its value. */
const LINKS: [pattern: RegExp, link: Link][] = [
  // key: string = "…", key[] = "…", key As String = "…"
  [
    sticky(
      /(?:\??: ?[\w&'<>[\].|?, ]{1,40}?|\[\w{0,20}\]| {1,20}(?:as )?[\w()]{1,20})/,
      / ?:?= ?/,
      BEFORE_QUOTE,
    ),
    'assignment',
  ],
  // env.KEY || "…", ${KEY:-…}
  [sticky(CLOSE, /\)?(?: ?(?:\|\||\?\?|\?:|or) ?(?=["'])|:-)/), 'assignment'],
  // <key>…</key>
  [/(?: [^<>\n]{1,80})?>(?:<!\[CDATA\[)?(?=[^<\n]{1,2048}(?:<\/|\]\]>))/y, 'setting'],
  // A pair: "name": "KEY", "value": …, and the same in YAML, XML and Terraform.
  [
    sticky(
      /(?:["'\\,:= ]{0,8}\{)?(?:(?!\b(?:name|key)\b\\?["']? ?[:=]|\n *-)[^{}<>]){0,160}?/,
      /(?:[\s,:"']|\\n)(?:(?:parameter|option_?)?value|default)\\{0,7}["']?/,
      GAP,
      /(?:=>|[:=])/,
      GAP,
    ),
    'assignment',
  ],
  [
    /(?:<\/\w{1,20}|["'][^<>\n]{0,80})>\s{0,80}(?:<(?:value|string|td)>)?(?=[^<\s]{1,2048}<\/)/iy,
    'setting',
  ],
  // put("key", "…"), setKey("…"), key = Secret("…"), key == "…"
  [
    sticky(
      /(?:\\?["']?\)? ?, ?|\( ?(?:"[\w.@-]{1,40}", ?)?|[\]"']{1,3}\)\.\w{1,12}\(|"\]=>\s{1,20}string\(\d+\) )/,
      BEFORE_QUOTE,
    ),
    'neighbour',
  ],
  [
    sticky(
      CLOSE,
      / ?(?:[!=]==? ?|(?:: ?\w{1,20} =|:?=|:) ?(?:new )?[\w.:[\]]{0,40}\((?:[\w.'"]{1,40}, ?|default=)?)/,
      BEFORE_QUOTE,
    ),
    'neighbour',
  ],
  // Columns, and directives such as `ENV KEY value`
  [sticky(CLOSE, /(?:[ \t]{1,80}(?:[|│][ \t]{1,80}|[-–—→] |-> )?|\|)/), 'column'],
];

/** "… is", "… has been set to", and the same verb in a few languages. */
const VERB =
  /(?: (?:is|was|be|to|est|ist|lautet|es|é|è)(?: now| still| just)?:? |'s |: | = | ?[是为は][:：]?) {0,8}/gi;
/** What may stand before the verb: "for the staging database", "(keep it safe)". */
const ASIDE =
  /^(?:["'`]|\*\*)?(?: (?:for|to|of|on|in|at|i|we|you|is|was|has|will|should|du|de|für|para)(?: [^\s:,;]*[^\s:,;.]){0,6}| \([^()]+\)| \d)?$/i;
/** The flag that takes the value in `gh secret set KEY --body …`. */
const VALUE_FLAG =
  /["']? (?:--?[\w-]{1,20} [^\s-]\S{0,60} ){0,3}?(?:--(?:body|value|secret-string|data)|-b)[ =]/y;
const SQL_OR_DIRECTIVE =
  /(?:\b(?:with|encrypted|login|(?:role|user) \S+)|#define|\bENV|\bsetx?|\blogin \S+|\bconfig(?:ure)? set)\s+$/i;
/** A wallet's twelve or more words, and the four groups of letters that Google gives to an app. */
const GROUPS =
  /(?:[a-z]{3,8}(?: [a-z]{3,8}){11,23}|[a-z]{4}(?: [a-z]{4}){3})(?= *(?:$|[\r\n."']))/y;

/** `KEY=value`, `--key=value` and `?key=value` hold no code, but `f(key=value)` does. */
function isSetting({ written, before }: Mention, sign: string): boolean {
  if (sign !== '=') return false;
  if (/^(?:this|self|\w)\./.test(written)) return false;
  if (/[?&;]$|\w=\S* $|\w=$/.test(before) && !/, $/.test(before)) return true;
  return !/[a-z]/.test(written) || /^-|\.\w+\./.test(written) || before === '';
}

function assignedSecret(text: string, mention: Mention): Span | undefined {
  const assigns = matchAt(ASSIGNS, text, mention.end);
  if (!assigns) return undefined;
  const { name, before } = mention;
  const start = endOf(assigns);
  // One branch of a condition, before the other.
  if (assigns[1] === ':' && /\? ?["'`]?$/.test(before))
    return secretAt(text, start, { ...name, strength: 'key' }, 'neighbour');
  const lead = matchAt(VALUE_LEAD, text, start);
  if (lead)
    return secretAt(text, endOf(lead), name, /^[|>!&]/.test(lead[0]) ? 'assignment' : 'neighbour');
  // `KEY= command` leaves the key empty.
  if (/^= /.test(assigns[0])) return secretAt(text, start, name, 'neighbour');
  const groups = name.strength !== 'key' && matchAt(GROUPS, text, start);
  if (
    groups &&
    (/mnemonic|phrase/.test(name.words.join()) || isRandom(groups[0].replaceAll(' ', '')))
  )
    return [start, endOf(groups)];
  const isListed = /^\w{1,60},(?:\r?\n|$)/.test(text.slice(start, start + 64));
  if (!isListed && isSetting(mention, assigns[0])) return secretAt(text, start, name, 'setting');
  const isMember =
    /^(?:this|self)\.|^\$/.test(mention.written) || /\b(?:const|let|va[rl]) $/.test(before);
  return secretAt(text, start, name, isMember ? 'argument' : 'assignment');
}

function secretAfterSpace(text: string, { name, written, before, end }: Mention): Span | undefined {
  if (text[end] !== ' ' && text[end] !== "'") return undefined;
  const flag = matchAt(VALUE_FLAG, text, end);
  if (flag) return secretAt(text, endOf(flag), name, 'argument');
  if (text[end] === ' ' && (/^-/.test(written) || SQL_OR_DIRECTIVE.test(before)))
    return secretAt(text, end + 1, name, 'argument');
  return undefined;
}

function spokenSecret(text: string, { name, before, end }: Mention): Span | undefined {
  const after = text.slice(end, end + REACH + 20);
  const isGeneral = /\b(?:if|when|an?|whether|unless|each|every) (?:\w+ ){0,2}$/i.test(before);
  for (const verb of matchesOf(VERB, after)) {
    if (verb.index === 0 && /^ ?[:=]/.test(verb[0])) continue;
    if (!ASIDE.test(after.slice(0, verb.index))) continue;
    const states = !isGeneral && /(?:is|was|'s|now):? +$/.test(verb[0]);
    const span = secretAt(text, end + endOf(verb), name, states ? 'sentence' : 'neighbour');
    if (span) return span;
  }
  return undefined;
}

function secretAfter(text: string, mention: Mention): Span | undefined {
  const found = assignedSecret(text, mention) ?? secretAfterSpace(text, mention);
  if (found) return found;
  for (const [pattern, link] of LINKS) {
    const match = matchAt(pattern, text, mention.end);
    const span = match && secretAt(text, endOf(match), mention.name, link);
    if (span) return span;
  }
  const { strength, words } = mention.name;
  const speaksOfPassword = strength === 'password' || /^(?:pw|cred)/.test(words.at(-1) ?? '');
  return (
    spokenSecret(text, mention) ??
    (speaksOfPassword ? passwordLaterInLine(text, mention.end) : undefined)
  );
}

/** "Use … as the API key", "… is my password". */
function secretBefore(text: string, { name, before }: Mention, start: number): Span | undefined {
  const said = / (?:as|is) (?:the|my|your|our|a) (?:\w+ ){0,2}$/.exec(before);
  if (!said) return undefined;
  const end = start - said[0].length;
  const [value = ''] = /\S*$/.exec(text.slice(Math.max(0, end - 128), end)) ?? [];
  return secretAt(text, end - value.length, name, 'neighbour');
}

function startOfName(text: string, index: number): number {
  let start = index;
  while (start > 0 && index - start < LONGEST_NAME && /[\w.-]/.test(text.charAt(start - 1)))
    start--;
  // The letter of an escaped line break is no part of it.
  return text[start - 1] === '\\' && start < index ? start + 1 : start;
}

/** Some names mean a secret in one syntax only. */
function announces(
  text: string,
  { words }: Name,
  written: string,
  before: string,
  end: number,
): boolean {
  // A signature is public, unless it authorises a request. `PASS` is otherwise a test's result.
  if (written === 'PASS' || /^(?:sig|signature)$/.test(words.at(-1) ?? ''))
    return text[end] === '=';
  // In small letters, it is a pattern.
  if (written === 'pat') return /^\W{1,6}\w{20}/.test(text.slice(end, end + 32));
  if (/^pass$/i.test(written)) return !/^ +(?![ :=]|is )/.test(text.slice(end, end + 8));
  // The middle of a path or of a resource's name.
  return !(
    /\barn:\S*$/.test(before) ||
    (before.endsWith('/') && /^(?:passwd|token)$/.test(written) && /[ :]/.test(text.charAt(end)))
  );
}

export function* namedSecrets(text: string): Generator<Span> {
  for (let hint = matchAt(NAME_HINT, text, 0), next; hint; hint = matchAt(NAME_HINT, text, next)) {
    const start = startOfName(text, hint.index);
    const rest = matchAt(REST_OF_NAME, text, endOf(hint))?.[0] ?? '';
    const end = (next = endOf(hint) + rest.length);
    const written = text.slice(start, end);
    const alone = written.endsWith('.') ? undefined : readName(written);
    if (!alone) continue;
    const reach = text.slice(Math.max(0, start - REACH), start);
    const before = reach.slice(reach.lastIndexOf('\n') + 1);
    // Names in prose and in titles are several words: "API key", "Client Secret".
    const [kind = ''] = /^[A-Za-z]+$/.test(written) ? (/\b[A-Za-z]+ $/.exec(before) ?? []) : [];
    const joined = kind ? readName(kind + written) : alone;
    const name = joined?.strength === alone.strength ? alone : joined;
    if (!name || !announces(text, name, written, before, end)) continue;
    const mention = { name, written, before, end };
    yield* columnSecrets(text, name, end);
    yield* insertedSecrets(text, name, end);
    const inHeader = headerSecrets(text, name, end);
    const span = inHeader
      ? undefined
      : (secretAfter(text, mention) ?? secretBefore(text, mention, start));
    for (const found of inHeader ?? (span ? [span] : [])) {
      yield found;
      next = Math.max(next, found[1]);
    }
  }
}
