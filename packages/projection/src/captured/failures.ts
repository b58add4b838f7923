const SOME = '[1-9]\\d{0,6}';
const PLACE = '\\S{1,300}\\.\\w{1,6}';

/** Lines with which test runners, compilers and linters say that the whole run has failed. */
const VERDICTS = [
  // Go, Jest, Vitest, pytest, unittest, Bun, Cargo, PHPUnit, CTest and Gradle.
  '(?:--- )?FAIL(?:ED|URES!|URE:)?(?:$|[:\\s(])',
  '\\(fail\\) |test result: FAILED|The following tests FAILED',
  // Counts: "2 failed, 5 passed", "Tests: 1 failed", "3 failing", "4 examples, 1 failure".
  `(?:=+ |(?:Tests?|Test (?:Files|Suites)):? +|Ran \\d+ tests?[,:] |FAILED \\| )?(?:\\d+ [a-z ]{2,20}[,|;] ){0,6}${SOME} (?:tests? |specs? )?(?:fail(?:ed|ing|ures?)?|errors?(?: generated)?)(?:$|[,.:;|]| [|(=]| in \\d)`,
  `(?:#|ℹ) fail ${SOME}|not ok \\d+ (?!.{0,200}# (?:TODO|SKIP))`,
  `(?:\\[ERROR\\] )?Tests run: \\d+, Failures: (?:${SOME}|0, Errors: ${SOME})|Failed! +- Failed:`,
  '(?:\\[\\w+\\] )?BUILD FAIL(?:ED|URE)|\\*\\* (?:BUILD|TEST) FAILED|Build (?:FAILED|failed)|Failed to compile',
  // Compilers and type checkers.
  `${PLACE}(?:[:(]\\d+(?:[:,]\\d+)?\\)?)? ?[:-] (?:fatal )?error(?: [A-Z]+\\d+)?:`,
  `error(?: TS\\d+|\\[E\\d+\\]):|error: could not compile|error during build|\\S{1,300}\\.go:\\d+:\\d+: \\S`,
  // Linters and formatters.
  `(?:Found|Lint:) ${SOME} errors?\\b|[✖×] ${SOME} problems? \\(${SOME} error|${SOME} issues:$`,
  `${PLACE}:\\d+:\\d+: [EF]\\d{3} |\\d+ files? inspected, ${SOME} offenses?|\\[warn\\] Code style issues`,
  // Task runners, which report the status that a pipe then hides.
  'g?make(?:\\[\\d+\\])?: \\*\\*\\* |npm (?:ERR!|error) |ELIFECYCLE |ERR_PNPM_|error Command failed',
  'error: (?:script "[^"\\n]{1,100}" exited with|Recipe .{1,100} failed)|ERROR +(?:task|run) failed|mise ERROR ',
  'husky - \\S+ (?:script|hook) (?:failed|exited)|NX +Running targets? .{1,200} failed',
  `exit status ${SOME}$|(?:[Ee]xit|EXIT)(?:[ _]?(?:code|CODE|status))?[:=] ?${SOME}$`,
  'panic: |thread .{1,200} panicked at',
];
/** Task runners put a label before each line: `[lint]` or `web:test:`. */
const LABEL = '(?:\\[[\\w:@/.-]{1,60}\\] |[\\w@/.-]{1,60}[: ][a-z][\\w:-]{0,40}: )?';
const VERDICT = new RegExp(`^${LABEL}[ \\t]{0,8}(?:${VERDICTS.join('|')})`, 'm');
/** Every verdict holds one of these. Compiling `VERDICT` would cost each hook 3 ms. */
const HINT = /fail|err|not ok|\.go:|issues|offense|\*\*\* |ELIFECYCLE|exit|panic|: [EF]\d/i;

/** Passing tests print these too, so they count only as a program's last words. */
const COMPLAINT =
  /^(?:(?:E +)?(?:fatal|error|ERROR|[\w.]{0,60}(?:Error|Exception))(?: \[\w+\])?: |Node\.js v\d+\.|(?:\S{0,40}sh|bundler|\(eval\)):.{0,200}command not found)/m;
const LAST_LINES = 3;

export function reportsFailure(output: string): boolean {
  return HINT.test(output) && VERDICT.test(output);
}

export function endsInComplaint(output: string): boolean {
  const lines = output.slice(-2000).split('\n');
  const spoken = lines.filter((line) => line.trim() && !/^(?:hint: |\s+at )/.test(line));
  return COMPLAINT.test(spoken.slice(-LAST_LINES).join('\n'));
}
