// Tokens that their issuer marks. Written by hand because secretlint 12, the maintained library,
// costs every hook 55 ms to load, reads a megabyte in 500 ms, and has no synchronous call.
import { hasRandomRun, isRandom, isWhollyRandom } from './randomness.js';
import { endOf, matchAt, matchesOf, type Span } from './spans.js';

/** Nothing else starts like these, so even a token that was cut short is masked. */
const MARKS = `ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- glrt- gldt- glcbt- glffct- glft- glimt-
  glagent- gloas- glptt- glsoat- glwt- glrtr- GR1348941 dckr_pat_ dckr_oat_ npm_ pypi- rubygems_ CLOJARS_
  sk- sk_live_ sk_test_ sk_prod_ rk_live_ rk_test_ rk_prod_ whsec_ sq0atp- sq0csp- FLWSECK
  shpat_ shpca_ shppa_ shpss_ shippo_live_ shippo_test_ duffel_live_ duffel_test_
  xoxa- xoxb- xoxc- xoxd- xoxe- xoxe. xoxo- xoxp- xoxr- xoxs- xapp- xkeysib- xsmtpsib-
  AIza ya29. GOCSPX- bedrock-api-key- dop_v1_ doo_v1_ dor_v1_ HRKU- fo1_ fm1a_ fm1r_ fm2_
  vcp_ vci_ vca_ vcr_ vck_ nfp_ rnd_ sbp_ sb_secret_ pscale_pw_ pscale_tkn_ pscale_oauth_ tskey-
  hf_ api_org_ gsk_ r8_ xai- pplx- nvapi- tvly- pcsk_ lsv2_ csk- ntn_ lin_api_ lin_oauth_ figd_
  glc_ glsa_ sntrys_ sntryu_ dt0c01. NRAK- phx_ PMAK- ATATT ATCTT ATBB CCIPAT_ bkua_ sgp_ squ_ sqp_
  sqa_ pul- pnu_ hvs. hvb. hvr. dp.pt. dp.st. dp.sa. dp.ct. ops_eyJ AGE-SECRET-KEY- sha256~ fio-u-
  rdme_ tk-us- s-s4t2 p8e- akab- BBDC- SWMTKN- SWMKEY- dnkey- llx- PMAT- tgp_v1_ zaxy_`;
/** These also start words and names, so what follows must be random, and as long as the number. */
// prettier-ignore
const HINTS = {
  'SG.': 32, 's.': 24, 'key-': 32, 're_': 28, 'fc-': 32, 'ico-': 32, 'API-': 26, 'pat': 50,
  'pat.': 50, 'pat-': 40, 'sat.': 50, 'dapi': 32, 'EAA': 56, 'ABSK': 60, 'AKCp': 60, 'cmVmd': 50,
  'LTAI': 16, 'EZAK': 50, 'EZTK': 50, 'eyJrIjoi': 50, '1//0': 40, 'v1.0-': 100, 'sl.': 100,
  'secret_': 40, 'sk.': 60, 'sk_': 28, 'SK': 32,
};

interface Prefix {
  prefix: string;
  /** Zero after a mark. */
  length: number;
}

const pairAt = (text: string, at: number): number =>
  text.charCodeAt(at) * 0x10000 + text.charCodeAt(at + 1);

let byFirstPair: Map<number, Prefix[]> | undefined;

function prefixesAt(text: string, at: number): Prefix[] | undefined {
  if (!byFirstPair) {
    byFirstPair = new Map();
    const marks = MARKS.split(/\s+/).map((prefix) => ({ prefix, length: 0 }));
    const hints = Object.entries(HINTS).map(([prefix, length]) => ({ prefix, length }));
    for (const each of [...marks, ...hints]) {
      const pair = pairAt(each.prefix, 0);
      byFirstPair.set(pair, [...(byFirstPair.get(pair) ?? []), each]);
    }
  }
  return byFirstPair.get(pairAt(text, at));
}

/** A part after a dot or a slash belongs to the token only if it is long: `.json` does not. */
const BODY =
  /[+/]?[\w-]+(?:[.+/=]{1,3}(?:[\w-]{8,}|(?=[a-z/]{0,7}[A-Z\d+])[\w-]+)){0,200}(?:={1,2}(?![\w"'$]))?/y;
const JUDGED = 160;

function isBody(body: string, length: number): boolean {
  if (length > 0) {
    const isToken = /^[\w-]{14}|^[\w-]{4,}[_+/-]/.test(body) && hasRandomRun(body, 12);
    return body.length >= length && isToken && isRandom(body);
  }
  if (/x{8}/i.test(body) && !/\d{4}/.test(body) && !hasRandomRun(body.replace(/x{8,}/gi, ' '), 12))
    return false;
  if (body.length >= 16 && isRandom(body)) return true;
  return body.split(/[^A-Za-z\d]/).some((run) => run.length >= (/\d/.test(run) ? 10 : 24));
}

/** An issuer that is not listed. Ids have this form too, but are shorter, or in one case. */
const UNLISTED =
  /^(?!(?:pk|pub|phc|id|call|tool|msg|req|sha|cs_))[a-z]{2,10}_(?:[a-z\d]{2,8}_)?(?=[\w-]{0,40}[A-Z])[A-Za-z\d]{36,}$/;

/** Tokens that their form marks: JSON Web Tokens, AWS, Telegram, Discord, 1Password, Azure, Mailchimp, Terraform. */
const FORMS: [sign: string, pattern: RegExp][] = [
  ['.eyJ', /(?<![\w-])eyJ[\w-]{8,}\.eyJ[\w-]{4,}\.[\w-]*/g],
  ['..', /(?<![\w-])eyJ[\w-]{8,}\.\.[\w-]{8,}\.[\w.-]{16,}/g],
  ['IA', /(?<![A-Za-z\d])A[KSB]IA[A-Z\d]{16}\b/g],
  [':AA', /(?<!\d)\d{8,10}:AA[\w-]{33}/g],
  ['.G', /(?<![\w-])[MNO][\w-]{23,27}\.G[\w-]{5}\.[\w-]{27,}/g],
  ['A3-', /\bA3-[A-Z\d]{6}-[A-Z\d-]{27,30}\b/g],
  ['Q~', /(?<![\w~.])[\w~.]{3}\dQ~[\w~.-]{31,34}/g],
  ['-us', /(?<!\w)[\da-f]{32}-us\d{1,2}\b/g],
  ['.atlasv1.', /(?<!\w)\w{14}\.atlasv1\.[\w=-]{60,}/g],
];

const isAlphanumeric = (unit: number): boolean =>
  (unit >= 48 && unit <= 57) || ((unit | 32) >= 97 && (unit | 32) <= 122);

/** The tokens in a run of their characters. */
export function issuedTokens(run: string): Span[] {
  const spans: Span[] = [];
  for (let at = 0; at < run.length; at++) {
    if (at > 0 && isAlphanumeric(run.charCodeAt(at - 1))) continue;
    const isToken = prefixesAt(run, at)?.find(({ prefix, length }) => {
      if (!run.startsWith(prefix, at)) return false;
      // Short prefixes also occur by chance within other random text, and within hyphenated names.
      const isShort = length > 0 || (prefix.length <= 4 && prefix.endsWith('-'));
      if (isShort && /[\w+/.-]/.test(run.charAt(at - 1))) return false;
      const start = at + prefix.length;
      const [body = ''] = matchAt(BODY, run.slice(start, start + JUDGED), 0) ?? [];
      return isBody(body, length);
    });
    const body = isToken && matchAt(BODY, run, at + isToken.prefix.length);
    if (body) spans.push([at, (at = endOf(body))]);
  }
  const word = run.slice(run.lastIndexOf('=') + 1).replace(/\.$/, '');
  if (
    word.length >= 39 &&
    word.includes('_') &&
    UNLISTED.test(word) &&
    isWhollyRandom(word) &&
    /_[^_]*[a-z][^_]*$/.test(word.slice(0, 80))
  ) {
    const start = run.lastIndexOf('=') + 1;
    spans.push([start, start + word.length]);
  }
  for (const [sign, pattern] of FORMS) {
    if (run.includes(sign))
      for (const match of matchesOf(pattern, run)) spans.push([match.index, endOf(match)]);
  }
  return spans;
}
