// Secrets that only their place in a command line gives away. Flags such as `--password` are names.
import { cookieSecrets } from './headers.js';
import { unnamed } from './names.js';
import { endOf, lineBefore, matchesOf, type Span } from './spans.js';
import { secretAt, valueAt } from './values.js';
import { isSecret, type Tie } from './verdict.js';

const PASSWORD = unnamed('password');
const REACH = 240;

/** For each short flag, the programs to which it gives a password. */
const PROGRAMS: Record<string, RegExp> = {
  p: /\b(?:sshpass|mongo(?:sh|dump|restore|export|import)?|login|7za?|cqlsh|cypher-shell|useradd|unlock-keychain)\b/,
  P: /\b(?:sqlcmd|bcp|isql|(?:un)?zip|mosquitto_[ps]ub|ipmitool)\b/,
  a: /\b(?:redis|valkey|keydb)-cli\b/,
  w: /\b(?:ldap[a-z]+|add-(?:generic|internet)-password)\b/,
  k: /\b(?:openssl enc|nuget push)\b/,
  N: /\bssh-keygen\b/,
};
/** These take it only without a space: in `mysql -p shop`, "shop" is a database. */
const TAKES_IT_JOINED = /\b(?:mysql[a-z]*|mariadb[a-z-]*|sshpass|7za?|(?:un)?rar)\b/;
const FLAG =
  / (?:-(?:[sSkfLiv]{1,4}(?=u ))?([pPawkNuUb])( ?)|--(?:(?:proxy-)?user|auth)[ =])(?=[^\s-])/g;

/** The part after the sign in `user:password`. */
export function passwordAfter(
  text: string,
  index: number,
  sign: RegExp,
  tie: Tie = 'literal',
): Span | undefined {
  const value = valueAt(text, index);
  const at = value?.text.search(sign) ?? -1;
  if (!value || at < 0) return undefined;
  const [user, password] = [value.text.slice(0, at), value.text.slice(at + 1)];
  const [start, end] = value.span;
  // Some services take a key as the user's name.
  if (password === '')
    return isSecret(user, unnamed('key'), 'literal') ? [start, start + at] : undefined;
  if (/^\d+$/.test(user) || password.startsWith('//')) return undefined;
  return isSecret(password, PASSWORD, tie) ? [start + at + 1, end] : undefined;
}

function flagSecret(text: string, flag: RegExpExecArray): Span | undefined {
  const [, letter = 'u', space] = flag;
  const command =
    lineBefore(text, flag.index, REACH)
      .split(/[|;]|&&/)
      .at(-1) ?? '';
  const start = endOf(flag);
  if (space === '' && letter !== 'u') {
    const isPassword = letter === 'p' && TAKES_IT_JOINED.test(command);
    return isPassword ? secretAt(text, start, PASSWORD, 'setting') : undefined;
  }
  if (letter === 'U') return passwordAfter(text, start, /%/);
  if (letter === 'u' || (letter === 'a' && /\b(?:https?|xh) /.test(`${command} `))) {
    // Other programs take `user:group` or `host:path`.
    if (/\b(?:curl|https?|xh|lftp)\b/.test(command)) return passwordAfter(text, start, /[:,]/);
    return space === '' ? undefined : passwordAfter(text, start, /:(?!.*[/:])/, 'near');
  }
  // A flag in the remote command is not sshpass's own.
  if (
    PROGRAMS[letter]?.test(command) &&
    !/\b(?:ssh|scp|run)\b(?!-)/.test(command.replace(/.*\b(?=mongo|sshpass)/, ''))
  )
    return secretAt(text, start, PASSWORD, 'setting');
  // In any program, the flag that follows a user's name is a password or a port.
  if (!/[pP]/.test(letter) || !/ (?:-[uU]|--user(?:name)?) \S+$/.test(command)) return undefined;
  const isPort = /^["']?[\d.:]+(?:\W|$)/.test(text.slice(start, start + 32));
  return isPort ? undefined : secretAt(text, start, PASSWORD, 'neighbour');
}

export function* flagSecrets(text: string): Generator<Span> {
  for (const flag of matchesOf(FLAG, text)) {
    if (flag[1] === 'b') {
      const start = endOf(flag);
      yield* cookieSecrets(text, /["']/.test(text.charAt(start)) ? start + 1 : start) ?? [];
      continue;
    }
    const span = flagSecret(text, flag);
    if (span) yield span;
  }
}
