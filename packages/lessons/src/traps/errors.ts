import { onlyLooks, type CommandRun } from '@zaxy/projection/internal';
import { codeOf } from '../base/code.js';

export interface ErrorLine {
  /** Without a task runner's label. */
  text: string;
  /** The same wherever the error is the same but for paths, numbers and times. */
  signature: string;
}

const MAX_ERRORS = 4;
const [MAX_LINE, MAX_OUTPUT] = [400, 20_000];
/** Output of so few lines is the error, however it is worded. */
const TERSE_LINES = 4;

const LABELS =
  /^(?:\s|\[[\w:@/. -]{1,60}\]|[\w@/.-]{1,60}:[a-z][\w:-]{0,40}: |@[\w/.-]{1,60} [a-z][\w:-]{0,40}: |E {2,})+/;

// These are for lines in lower case. Ignoring case would cost the hook 2 ms to compile.
const HINT =
  /err|fail|fatal|panic|exception|not |no such|can['’]?t|unable|denied|refused|invalid|illegal|unknown|unrecognized|missing|[×✘✖✗●]|\.\w+[:(]\d+[:,]\d/;
/** Source code, stack frames, passing tests and warnings. */
const ASIDE =
  /^(?:>? ?\d+ +[|│]|at |file "|[$+|>] |[-/#*]+ (?!fail)|[✓✔]|ok\b|pass\b|=== |(?:hint|note|help|warn(?:ing)?)\b)|│|\(pass\)|\d \| |[;{]$|\bwarning:/;
/** A runner that only passes on the status of what it ran. */
const RELAY =
  /\bexit(?:ed)?(?: with)?(?: exit)? ?(?:code|status|\()|elifecycle|\*\*\* \[|complete log of this run|failed to execute goal|execution failed for task|build failed with|^npm (?:err!|error) (?:code|path|command|location|workspace|lifecycle)/;
const CAUSE =
  /(?:error|exception|fatal|panic|err!)\]?(?: ?\[?[a-z_]+\d*\]?)?:|^(?:npm )?(?:error|fatal)\b|^[×✘✖✗] |^\S+\.\w+[:(]\d+[:,]\d+\)?:? |command not found|not found$|no such |permission denied|\b(?:cannot|can't|could not|unable to|failed to) |connection refused|(?:illegal|invalid|unknown|unrecognized) (?:option|flag|argument)/;
const FAILED_TEST = /^(?:--- fail: |\(fail\) |fail(?:ed)?:? +\S+(?: > |::)|not ok |● )/;
/** Any failure may be told in these words. */
const GENERIC = new Set(
  `error errors err fatal panic exception assertionerror assertion assert fail failed failing failure
  failures npm run running found some were was is be to of in a an the and with while between emitted
  checks applying fixes problem problems warning warnings test tests task tasks command script build
  expect expected received actual equal equals deeply strictly true false tobe toequal tostrictequal
  tocontain not unhandled compilation could compile due previous aborting too many lint`.split(
    /\s+/,
  ),
);
/** A look at a file that is not there teaches nothing. */
const MISSING_FILE = /no such file|is a directory|no matches found/;

function normalised(line: string): string {
  return line
    .replaceAll('::', ' ')
    .replace(/[^\s'"`()[\]]*[/\\][^\s'"`()[\]]*/g, (path) =>
      /^@[\w-]+\/[\w-]+$/.test(path) ? path : '/',
    )
    .replace(/(?<![\w.-])[\w.-]+\.[a-z]\w{0,4}(?=[:(]\d)/g, '/')
    .replace(/\/(?:[:(,]\d+)+[):]*/g, '/')
    .replace(/\b(?=[\da-f-]{0,40}\d)(?:0x)?[\da-f][\da-f-]{6,}\b/gi, '0')
    .replace(
      /\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun|Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)\b,?/g,
      '0',
    )
    .replace(/(?<![A-Z\d])\d[\d.,:TZ+-]*(?: ?(?:[mµn]?s|[kMG]i?B|[AP]M)\b)?/g, '0')
    .replace(/0(?:\s+0)+/g, '0')
    .replace(/\s+/g, ' ')
    .toLowerCase();
}

function isTelling(line: string): boolean {
  return (line.match(/[^\s\d!-@[-`{-~×✘✖✗●]{2,}/g) ?? []).some((word) => !GENERIC.has(word));
}

/** Gradle and rustc give the reason on a line of its own, under words that fit many errors. */
function withReasonsJoined(output: string): string {
  if (!/What went wrong|error\[E/.test(output)) return output;
  return output
    .replace(/^\* What went wrong:\n(?:.+\n)*? *> (?!.*\n +> )/gm, 'error: ')
    .replace(/^(error\[E\d+\]: [^`\n]+)\n(?:.*\n){1,6}?.*\^ (.+)$/gm, '$1: $2');
}

/** The lines of a run's output that say what went wrong, the likeliest cause first. */
export function errorsOf({ command, outcome, output }: CommandRun): ErrorLine[] {
  const all = withReasonsJoined(output.slice(-MAX_OUTPUT))
    .split('\n')
    .filter((line) => line.trim());
  const isTerse = outcome !== 'passed' && all.length <= TERSE_LINES;
  const lines = (isTerse ? all : all.filter((line) => HINT.test(line.toLowerCase())))
    .map((line) => line.slice(0, MAX_LINE).replace(LABELS, '').trim())
    .map((text) => ({ text, lower: text.toLowerCase() }))
    .filter(({ lower }) => !ASIDE.test(lower) && !RELAY.test(lower));
  if (lines.length === 0) return [];
  const tests = lines.filter(({ lower }) => FAILED_TEST.test(lower));
  const causes = lines.filter((line) => !tests.includes(line) && CAUSE.test(line.lower));
  const candidates = onlyLooks(command)
    ? causes.filter(({ lower }) => isTerse && !MISSING_FILE.test(lower))
    : [...causes, ...tests, ...(isTerse && causes.length === 0 ? lines.slice(0, 1) : [])];

  const found = new Map<string, ErrorLine>();
  for (const { text } of candidates) {
    const plain = normalised(text);
    const signature = codeOf(plain);
    if (isTelling(plain) && !found.has(signature)) found.set(signature, { text, signature });
    if (found.size === MAX_ERRORS) break;
  }
  return [...found.values()];
}

/** The signatures of the errors in a prompt. */
export function errorsPasted(prompt: string): string[] {
  return errorsOf({ command: 'run', outcome: 'passed', output: prompt }).map(
    (each) => each.signature,
  );
}
