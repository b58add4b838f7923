// HTTP headers whose value has parts: a scheme before the credential, or several cookies.
import { readName, unnamed, type Name } from './names.js';
import { isStandIn, shapeOf } from './shapes.js';
import { endOf, matchAt, matchesOf, type Span } from './spans.js';
import { secretAt } from './values.js';

const TO_VALUE = /(?:\\{0,7}["'])?\]?[ \t]{0,40}(?:=>|[:=,(]| )[ \t]{0,40}\[?(?:\\{0,7}["'`])?/y;
const SCHEME = /[A-Za-z][\w-]{1,24} {1,4}/y;
/** They end at the next header, so that no part of a text is read twice. */
const COOKIES =
  /[\w.-]{1,64}=(?:"[^"\s]{1,2048}"|(?:(?!cookie)[^\s;,)"'`\\]){0,4096})(?:; ?[\w.-]{1,64}(?:=(?:(?!cookie)[^\s;,)"'`\\]){0,4096})?){0,60}/iy;
const COOKIE = /(?<![\w.-])([\w.-]+)="?([^\s;"]+)/g;

/** Of the cookies at `index`, those that may hold a session. `theme=dark` stays. */
export function cookieSecrets(text: string, index: number): Span[] | undefined {
  const [cookies] = matchAt(COOKIES, text, index) ?? [];
  if (cookies === undefined) return undefined;
  return [...matchesOf(COOKIE, cookies)].flatMap((cookie): Span[] => {
    const [, name = '', value = ''] = cookie;
    const shape = shapeOf(value);
    const isSession = /sess|sid$/i.test(name) || readName(name) !== undefined;
    if (isStandIn(value) || !(shape === 'random' || (isSession && shape !== 'words'))) return [];
    return [[index + endOf(cookie) - value.length, index + endOf(cookie)]];
  });
}

/** The secrets of the header whose name ends at `end`. Undefined if it has no such parts. */
export function headerSecrets(text: string, { words }: Name, end: number): Span[] | undefined {
  const header = words.at(-1);
  let span: Span | undefined;
  if (header === 'bearer' && text[end] === ' ')
    span = secretAt(text, end + 1, unnamed('secret'), 'argument');
  else if (header === 'cookie' || header === 'authorization' || header === 'auth') {
    const lead = matchAt(TO_VALUE, text, end);
    if (lead && header === 'cookie') return cookieSecrets(text, endOf(lead));
    const scheme = lead && lead[0] !== ' ' && matchAt(SCHEME, text, endOf(lead));
    // Parameters, as in `Signature=…`, are names of their own.
    if (scheme && !/^\w+=[^=\s"']|^\w+="\w/.test(text.slice(endOf(scheme), endOf(scheme) + 32)))
      span = secretAt(
        text,
        endOf(scheme),
        unnamed('secret'),
        /^(?:basic|token) /i.test(scheme[0]) ? 'argument' : 'neighbour',
      );
  }
  return span && [span];
}
