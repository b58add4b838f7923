import fc from 'fast-check';
import { expect, it } from 'vitest';
import { outcomeOf } from './outcome.js';
import { stepsOf } from './shell.js';

const judge = (command, output, exitCode = 0) =>
  outcomeOf({ command, output, exitCode, reported: exitCode === 0 ? 'passed' : 'failed' });

it.each([
  ['go test ./...', '--- FAIL: TestSum (0.00s)'],
  ['go vet ./...', 'sum/sum.go:4:2: "os" imported and not used'],
  ['npx jest', 'Tests:       1 failed, 7 passed, 8 total'],
  ['npx vitest run', '      Tests  2 failed | 9 passed (11)'],
  ['npx mocha', '  3 passing (9ms)\n  1 failing'],
  ['node --test', '# pass 3\n# fail 1'],
  ['turbo test', 'web:test:  4 fail'],
  ['pytest', '======= 1 failed, 12 passed in 0.31s ======='],
  ['pytest -q', '3 passed, 2 errors in 0.31s'],
  ['python -m unittest', 'FAILED (failures=2)'],
  ['mypy .', 'app/db.py:12: error: Incompatible return value'],
  ['ruff check', 'Found 3 errors.'],
  ['cargo test', 'test result: FAILED. 3 passed; 1 failed; 0 ignored'],
  ['cargo build', 'error[E0308]: mismatched types'],
  ['bundle exec rspec', '14 examples, 2 failures'],
  ['rails test', '9 runs, 20 assertions, 0 failures, 1 errors, 0 skips'],
  ['mix test', '5 tests, 1 failure'],
  ['mvn verify', '[INFO] BUILD FAILURE'],
  ['./gradlew check', 'BUILD FAILED in 3s'],
  ['dotnet build', 'Sum.cs(3,9): error CS1002: ; expected'],
  ['npx tsc', 'src/sum.ts(3,9): error TS2304: Cannot find name'],
  ['npx eslint .', '✖ 3 problems (2 errors, 1 warning)'],
  ['flake8', 'app/db.py:3:1: F401 unused import'],
  ['rubocop', '9 files inspected, 2 offenses detected'],
  ['prove', 'not ok 3 - sums'],
  ['go run .', 'panic: nil map'],
  ['make', 'make[1]: *** [all] Error 2'],
  ['cc sum.c', 'sum.c:3:9: error: expected expression'],
  ['mise run lint', '[lint:go] 2 issues:'],
  ['git push', "error: failed to push some refs to 'origin'\nhint: Fetch first."],
  ['python sum.py', 'Traceback (most recent call last):\n  File "sum.py"\nKeyError: 3'],
])('sees through a pipe that %s failed', (command, output) => {
  expect(judge(`${command} 2>&1 | tail -20`, output)).toBe('failed');
});

it.each([
  ['bun test | tail', 'error: no connection\n(pass) retries\n 9 pass\n 0 fail\nRan 9 tests.'],
  ['cargo test | tail', 'test result: ok. 4 passed; 0 failed; 0 ignored'],
  ['npx eslint . | tail', '✖ 2 problems (0 errors, 2 warnings)'],
  ['rspec | tail', '14 examples, 0 failures'],
  ['go test -v | tail', '--- PASS: TestFailure (0.00s)\nok  \tsum\t0.1s'],
  ['cd logs && cat ci.txt | tail', '--- FAIL: TestSum (0.00s)'],
  ['gh run view 7 --log-failed', 'FAIL\tsum\t0.1s'],
  ['git log -1 | cat', '    2 failed, so retry'],
  ['./sum --bad-input', 'error: handled'],
  ['grep -q sum list.txt', ''],
  ['grep sum list.txt > hits.txt', ''],
])('leaves %s passed', (command, output) => {
  expect(judge(command, output)).toBe('passed');
});

it.each([
  ['cd src && rg -n "a|b" .', '', 1, 'no_match'],
  ['grep -rn heron . 2>/dev/null | head -5', '', 0, 'no_match'],
  ['git grep -c heron', '0', 1, 'no_match'],
  ['diff a b', '1c1', 1, 'no_match'],
  ['grep heron missing.txt', 'grep: missing.txt: No such file or directory', 2, 'failed'],
  ['./build && grep heron out.txt', 'out of space', 1, 'failed'],
  ['timeout 5 ./serve', 'listening', 124, 'unknown'],
  ['./serve', 'Command timed out after 2m 0s', 143, 'unknown'],
  ['./serve > log 2>&1 &', '', 0, 'unknown'],
])('judges %s', (command, output, exitCode, outcome) => {
  expect(judge(command, output, exitCode)).toBe(outcome);
});

it('takes no quoted text or here-document for a command', () => {
  const command = `A=1 sudo /bin/cat <<'END' | grep "a; b"\nrm x\nEND\nmake # all; of it`;
  expect(stepsOf(command).map(({ program, then }) => program + then)).toEqual([
    'cat|',
    'grep;',
    'make',
  ]);
});

it('gives any run an outcome that a second reading keeps', () => {
  const joined = (...pieces) => fc.array(fc.constantFrom(...pieces)).map((all) => all.join(''));
  const run = fc.record({
    command: joined(
      'grep x',
      'make',
      'tail',
      ' ',
      '|',
      '&&',
      ';',
      '&',
      '"',
      "'",
      '\\',
      '<<E',
      '\n',
    ),
    output: joined('FAIL', 'ok', 'error: x', '\n', '1 failed'),
    exitCode: fc.constantFrom(0, 1, 2, 124),
  });
  fc.assert(
    fc.property(run, ({ command, output, exitCode }) => {
      const reported = judge(command, output, exitCode);
      expect(outcomeOf({ command, output, exitCode, reported })).toBe(reported);
    }),
    { seed: 12, numRuns: 1000 },
  );
});

it.each(['"', '\\', '1 a, ', 'a.', '[a] ', 'a:', ' ', '\n'])(
  'stays quick on a flood of %j',
  (piece) => {
    const flood = piece.repeat(200_000);
    const start = performance.now();
    judge(`make | ${flood}`, flood);
    expect(performance.now() - start).toBeLessThan(2000);
  },
);
