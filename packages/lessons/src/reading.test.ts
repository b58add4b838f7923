import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { jobsOf } from './commands/jobs.js';
import { namesOf, pathsIn, toName } from './files/paths.js';
import { ownSentences } from './instructions/own-words.js';
import { readSentence } from './instructions/wishes.js';
import { subjectOf } from './prompts/subject.js';
import { errorsOf } from './traps/errors.js';

const errors = (output) => errorsOf({ command: 'make', outcome: 'failed', output });
const signatures = (output) => errors(output).map(({ signature }) => signature);

describe('an error', () => {
  it('is the same but for paths, numbers and times', () => {
    const path = fc.constantFrom('/home/a/x.py', 'C:\\src\\y.py', './lib/z.py', '/tmp/q1/m.py');
    const time = fc.date({ min: new Date(0), max: new Date(4e12), noInvalidDate: true });
    const lines = fc
      .tuple(path, fc.nat(), time, fc.uuid())
      .map(
        ([file, n, at, id]) =>
          `${at.toISOString()} ${file}:${n}: error: job ${id} lost its lease after ${n}.5 ms`,
      );
    fc.assert(
      fc.property(lines, lines, (a, b) => {
        expect(signatures(a)).toHaveLength(1);
        expect(signatures(a)).toEqual(signatures(b));
      }),
      { seed: 1 },
    );
  });

  it.each([
    ["Error: Cannot find module 'zod'", "Error: Cannot find module 'yaml'"],
    ["error: Cannot find module '@a/core'", "error: Cannot find module '@a/util'"],
    ['a.ts(1,2): error TS2304: Bad name', 'a.ts(1,2): error TS2552: Bad name'],
    [
      'error[E0308]: mismatched types\n --> a.rs:1:1\n  |\n1 | f(x)\n  |   ^ expected `u32`, found `String`',
      'error[E0308]: mismatched types\n --> a.rs:1:1\n  |\n1 | f(x)\n  |   ^ expected `Tls`, found `Tcp`',
    ],
    ['invalid source release: 21', 'SDK location missing'].map(
      (reason) =>
        `FAILURE: Build failed with an exception.\n\n* What went wrong:\nExecution failed for task ':app'.\n> ${reason}\n\n* Try:\n> Run with --info\nBUILD FAILED in 2s`,
    ),
  ])('%j is not %j', (a, b) => expect(signatures(a)).not.toEqual(signatures(b)));

  it.each([
    "ModuleNotFoundError: No module named 'yaml'",
    'error[E0432]: unresolved import `serde`',
    'main.go:4:2: undefined: Config',
    'sh: 1: vitest: not found',
    'java.lang.IllegalStateException: no bean named cache',
    'FAILED tests/test_cart.py::test_total - assert 1 == 2',
  ])('is found among other output: %s', (line) => {
    const output = `$ run\nweb:test: start\nweb:test: ${line}\n    at x (a.js:1:1)\n\nFound 2 errors.\nerror: script "test" exited with code 1`;
    expect(errors(output).map(({ text }) => text)).toEqual([line]);
  });
});

it.each([
  ['go test ./... 2>&1 | tail -5', 'go test ./...', 'test'],
  ['cd web && CI=1 pnpm run lint:css > out.txt', 'cd web && CI=1 pnpm run lint:css', 'lint'],
  ['dotenv -e ci -- ./gradlew check', 'dotenv -e ci -- ./gradlew check', 'check'],
  [
    'docker compose exec web bundle exec rspec',
    'docker compose exec web bundle exec rspec',
    'test',
  ],
  ['(cd web && npm test)', 'cd web && npm test', 'test'],
  ['uv run pytest -q', 'uv run pytest -q', 'test'],
  ['npm install jest', 'npm install jest', undefined],
  ['mkdir build', 'mkdir build', undefined],
])('reads `%s`', (command, text, purpose) => {
  expect(jobsOf(command)).toMatchObject([{ text, purpose }]);
});

it.each([
  ['Leave src/gen/ alone.', 'app/src/gen/a.ts'],
  ['Run the formatter on **/*.test.ts', 'src/a.test.ts'],
  ['The Dockerfile is pinned.', 'deploy/Dockerfile'],
  ['See `./db/schema.sql`.', 'db/schema.sql'],
])('finds that %j concerns %s', (text, path) => {
  expect(namesOf(path)).toEqual(expect.arrayContaining(pathsIn(text).map(toName)));
  expect(pathsIn(text)).toHaveLength(1);
});

it('takes only verbatim sentences from any text, and no reader throws', () => {
  const piece = fc.constantFrom(
    'always ',
    "don't ",
    'run',
    '. ',
    '\n',
    '```',
    '> ',
    ': ',
    '"',
    '/',
    '- ',
    '\\',
  );
  const text = fc.array(fc.oneof(piece, fc.string({ unit: 'binary' })), { maxLength: 30 });
  fc.assert(
    fc.property(text, (pieces) => {
      const whole = pieces.join('');
      for (const read of [readSentence, jobsOf, errors, pathsIn, subjectOf]) read(whole);
      for (const sentence of ownSentences(whole)) expect(whole).toContain(sentence);
    }),
    { seed: 1, numRuns: 500 },
  );
});
