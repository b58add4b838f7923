// Secrets with no name and no flag: parts of addresses, and arguments in a fixed place.
import { passwordAfter } from './commands.js';
import { unnamed, type Strength } from './names.js';
import { endOf, matchAt, matchesOf, type Span } from './spans.js';
import { secretAt, type Link } from './values.js';
import { isSecret, type Tie } from './verdict.js';

type Reader = (text: string, match: RegExpExecArray) => Span | undefined;

/** The secret follows the match. */
const next =
  (strength: Strength, link: Link): Reader =>
  (text, match) =>
    secretAt(text, endOf(match), unnamed(strength), link);

/** The secret is the group that ends the match. */
const group =
  (strength: Strength, tie: Tie): Reader =>
  (_text, match) => {
    const [, value = ''] = match;
    const end = endOf(match);
    return isSecret(value, unnamed(strength), tie) ? [end - value.length, end] : undefined;
  };

const whole: Reader = (_text, match) => [match.index, endOf(match)];

/** A pattern is compiled and run only if the text holds one of its words. */
const POSITIONS: [words: string[], pattern: RegExp, read: Reader][] = [
  // A password may hold a slash that nobody escaped, but digits before one are a port.
  [
    ['://'],
    /:\/\/[^\s:/"'<>]{0,128}:([^\s/"'<>]{1,256}|(?!\d*[/?#])[^\s@"'<>]{1,128})(?=@[\w[$<{(/])/g,
    group('password', 'literal'),
  ],
  [['://'], /:\/\/([\w-]{16,256})(?=(?::[\w-]{0,16})?@\w)/g, group('secret', 'near')],
  [
    ['@tcp(', '@unix(', '@/'],
    /\w:([^\s:"'`]{1,128})(?=@(?:tcp\(|unix\(|\/\w))/g,
    group('password', 'literal'),
  ],
  [
    ['oracle', 'sqlplus', 'pdp '],
    /(?:oracle:\w{1,8}:|\b(?:sqlplus|(?:ex|im)pdp) (?:-\w{1,9} )?)\w{1,64}\/([^\s@]{1,128})/g,
    group('password', 'literal'),
  ],
  // A line of .pgpass
  [
    ['543', ':*:'],
    /:(?:[56]43\d|\*):[\w*-]{1,64}:[\w*.-]{1,64}:(\S{1,128})/g,
    group('password', 'literal'),
  ],
  [
    ['hook'],
    /(?:hooks\.slack\.com\/[a-z]+|discord(?:app)?\.com\/api\/webhooks|office\.com\/webhookb2|hooks\.zapier\.com\/hooks\/catch)\/([\w/@-]{12,256})/g,
    group('secret', 'literal'),
  ],
  [
    ['infura.io/', 'alchemy.com/', 'quiknode.pro/'],
    /(?:infura\.io(?:\/ws)?\/v3|alchemy\.com\/v2|quiknode\.pro)\/([\w-]{20,64})/g,
    group('secret', 'near'),
  ],
  [['code='], /[?&]code=([\w%.~/=-]{20,512})/g, group('key', 'literal')],
  // Hashed passwords can be guessed offline.
  [
    ['$2', '$1$', '$5$', '$6$', '$y$', '$apr1$', '$argon2'],
    /\$(?:2[abxy]|[156y]|apr1|argon2\w{1,2})\$[\w./$=,+]{28,200}/g,
    whole,
  ],
  [['SHA}'], /\{S?SHA\}[\w+/=]{24,128}/g, whole],
  // The private parts of a JSON Web Key
  [['kty'], /\b(?:[dpqk]|d[pq]|qi)\\?["']?: ?\\?["']([\w-]{22,2048})/g, group('token', 'literal')],
  [
    ['-stdin', '--with-token', 'sudo -S', ' secret '],
    /\b(?:echo|printf)(?: -n| ['"]%s['"])? (?=[^|\n]{1,200}\|[^|\n]{0,200}(?:-stdin|--with-token|sudo -S| secret (?:create|set|put)))/g,
    next('password', 'argument'),
  ],
  [
    ['chpasswd'],
    /\becho (?=[^|\n]{1,200}\| ?(?:sudo )?chpasswd)/g,
    (text, match) => passwordAfter(text, endOf(match), /:/),
  ],
  [
    ['htpasswd -'],
    /htpasswd (?:-\w{1,8} ){1,3}(?:\S{1,200} ){1,2}(?=\S{1,200}(?:$| ?[\n|>&]))/g,
    next('password', 'neighbour'),
  ],
  [
    ['rabbitmqctl ', 'net user '],
    /(?:rabbitmqctl (?:add_user|change_password)|net user) \S{1,64} /g,
    next('password', 'argument'),
  ],
  [
    ['vault login ', 'AUTH ', 'community '],
    /(?:vault login|\bAUTH|(?:snmp-server |\br[ow])community) /g,
    next('password', 'neighbour'),
  ],
  [['-SecureString'], /ConvertTo-SecureString (?:-\w{1,16} ){0,3}/g, next('password', 'argument')],
  [
    ['IDENTIFIED ', 'identified by '],
    /(?:IDENTIFIED (?:WITH \w{1,40} )?BY |identified by (?='))/g,
    next('password', 'argument'),
  ],
  [
    ['secret ', 'password '],
    /\b(?:enable|username \S{1,64}(?: privilege \d+)?) (?:secret|password) \d /g,
    next('password', 'argument'),
  ],
  // ODBC puts braces around a password with a semicolon in it.
  [['={'], /;(?:pwd|password)=\{([^{}\s]{1,128})(?=\}(?:;|"|$))/gi, group('password', 'literal')],
  // A user's name, and then the password.
  [
    ['auth=(', 'uth(', 'basic(', 'login(', 'Credential', 'onnect', 'PDO(', 'WiFi.'],
    /(?:auth=|[aA]uth|\.basic|login|Credentials?|[cC]onnect(?:ion)?|PDO|WiFi\.begin)\((?:[^()\n]{1,160}?, ?)??["'][\w.@ -]{1,64}["'], ?(?=["'](?:[a-z]{16}|[^"'\n]{0,64}[^a-z"'\n_.-]))/g,
    next('password', 'neighbour'),
  ],
  [['signtool'], /signtool(?:\.exe)? (?:\S{1,200} ){1,12}?\/p /g, next('password', 'argument')],
  [['/u:', '/user:'], /\/u(?:ser)?:\S{1,64} (?:\/p(?:ass)?:)?/g, next('password', 'neighbour')],
  [
    ['creds', 'redentials', 'ogin', 'og in', 'ign in'],
    /\b(?:[cC]red(?:ential)?s|[lL]og ?in|[sS]ign in)(?:(?: (?:are|is|with|as|using)):?|:) [`"']?[\w.@-]{1,64}(?:`? \/ |[:/])/g,
    next('password', 'neighbour'),
  ],
];

/** One pass for all the words costs far less than a search for each. */
const ANY_WORD = new RegExp(
  POSITIONS.flatMap(([words]) => words)
    .sort((a, b) => b.length - a.length)
    .map((word) => word.replace(/[$.*({}]/g, '\\$&'))
    .join('|'),
  'g',
);

function positionsHinted(text: string): typeof POSITIONS {
  const found = new Set<string>();
  // Words may overlap, as in "vault login ".
  for (let at = matchAt(ANY_WORD, text, 0); at; at = matchAt(ANY_WORD, text, at.index + 1))
    found.add(at[0]);
  if (found.size === 0) return [];
  const all = [...found].join('\n');
  return POSITIONS.filter(([words]) => words.some((word) => all.includes(word)));
}

export function* positionalSecrets(text: string): Generator<Span> {
  for (const [, pattern, read] of positionsHinted(text)) {
    for (const match of matchesOf(pattern, text)) {
      const span = read(text, match);
      if (span) yield span;
    }
  }
}
