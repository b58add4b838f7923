import { onlyShows, stepsOf, type Step } from '@zaxy/projection/internal';
import type { Purpose } from '../base/tables.js';

/** A step of a command line that does something, without how its output was shown. */
export interface Job {
  /** As it can be typed again. */
  text: string;
  /** The program and its arguments. */
  words: string[];
  purpose: Purpose | undefined;
}

const REDIRECTION = /^(?:\d?[<>]|&>)/;
const BARE_REDIRECTION = /^(?:\d?>>?|&>>?|<)$/;
const GRAMMAR = /^(?:[({!]|if|then|elif|else|while|until|do|time)$/;
/** Programs whose arguments are names and messages, which may well say "test". */
const NAMES_NO_PURPOSE =
  /^(?:git|gh|glab|jj|hg|svn|rm|mv|cp|ln|mkdir|touch|chmod|kill|pkill|which|type|wget|ssh|scp|tar|open|brew|apt|apt-get|pip3?)$/;
/** They run a project's own scripts, so that a word such as "check" or "dev" names one. */
const RUNNER =
  /^(?:npm|pnpm|yarn|bun|deno|make|just|task|mise|turbo|nx|rake|mvnw?|gradlew?|cargo|mix)$/;
const MANAGES = /^(?:install|i|add|remove|rm|uninstall|update|upgrade|get|view|info|why|ls|list)$/;
const ASKS_ABOUT = /^(?:--help|-h|--version|version|help|--list|--dry-run)$/;

/** Names of scripts, subcommands and tools. A script's name may go on after `:`, `-` or `_`. */
const PURPOSES: readonly [Purpose, RegExp][] = [
  ['format', /^(?:format|fmt|lint[:_-]fix|prettier|gofmt|gofumpt|rustfmt|black|spotlessApply)\b/],
  ['typecheck', /^(?:type-?check|check[:_-]types|tsc|vue-tsc|mypy|pyright)\b/],
  [
    'lint',
    /^(?:lint|vet|clippy|eslint|biome|oxlint|ruff|flake8|pylint|rubocop|golangci-lint|staticcheck|shellcheck|phpstan|ktlint|swiftlint|credo)\b/,
  ],
  [
    'test',
    /^(?:tests?|e2e|pytest|unittest|vitest|jest|mocha|rspec|phpunit|pest|ctest|nextest|tox|nox)\b/,
  ],
  ['build', /^(?:build|compile|assemble|xcodebuild|ninja)\b/],
];
const SCRIPT_PURPOSES: readonly [Purpose, RegExp][] = [
  ...PURPOSES,
  ['check', /^(?:verify|check|ci|validate|pre-?commit)$/],
  ['run', /^(?:dev|start|serve)$/],
];
const SCRIPT_FILE = /^(?:.*\/)?([\w:-]+)\.(?:sh|bash|ps1)$/;
/** Beyond these, words are the arguments of the tool. */
const NAMING_WORDS = 4;
const IN_CONTAINER = /^(?:docker|podman)\b.* (?:run|exec)\b/;

function purposeOf(all: readonly string[]): Purpose | undefined {
  // A wrapper such as `dotenv -e ci --` hands over to the command that counts.
  const [program = '-', ...rest] = all.includes('--') ? all.slice(all.indexOf('--') + 1) : [];
  const inner = program.startsWith('-')
    ? undefined
    : purposeNamed([program.replace(/^\.\//, ''), ...rest]);
  return inner ?? purposeNamed(all);
}

function purposeNamed(words: readonly string[]): Purpose | undefined {
  const reach = NAMING_WORDS * (IN_CONTAINER.test(words.slice(0, 4).join(' ')) ? 2 : 1);
  const names = words.filter((word) => !word.startsWith('-')).slice(0, reach);
  const isAside =
    names.slice(0, 2).some((name) => NAMES_NO_PURPOSE.test(name)) ||
    MANAGES.test(names[1] ?? '') ||
    words.some((word) => ASKS_ABOUT.test(word)) ||
    names[0] === 'test' ||
    names.join(' ') === 'npm ci';
  if (isAside) return undefined;
  if (names.join() === 'make') return 'build';
  const known = names.some((name) => RUNNER.test(name)) ? SCRIPT_PURPOSES : PURPOSES;
  for (const word of names) {
    const name = SCRIPT_FILE.exec(word)?.[1] ?? (/[./]/.test(word) ? '' : word);
    const found = known.find(([, pattern]) => pattern.test(name.replaceAll('_', '-')));
    if (found) return found[0];
  }
  return undefined;
}

function withoutRedirections(words: readonly string[]): string[] {
  return words.filter(
    (word, at) =>
      word !== ')' && !REDIRECTION.test(word) && !BARE_REDIRECTION.test(words[at - 1] ?? ''),
  );
}

function toJob({ program, words: rest, written }: Step, folder: string | undefined): Job {
  const words = [program, ...withoutRedirections(rest)];
  const typed = withoutRedirections(written).filter((word, at) => at > 0 || !GRAMMAR.test(word));
  const short = typed.map((word) => (/\n|\$\(/.test(word) ? '…' : word)).join(' ');
  return { text: folder ? `cd ${folder} && ${short}` : short, words, purpose: purposeOf(words) };
}

/** An absolute folder is left out: it is nearly always the project's own, and differs by clone. */
export function jobsOf(command: string): Job[] {
  const jobs: Job[] = [];
  let [folder, isPiped] = [undefined as string | undefined, false];
  for (const step of stepsOf(command)) {
    if (step.program === 'cd') folder = step.words.find((word) => /^[\w.]/.test(word));
    else if (!isPiped && !onlyShows(step)) jobs.push(toJob(step, folder));
    if (step.words.includes(')')) folder = undefined;
    isPiped = step.then === '|';
  }
  return jobs;
}

const PICKS_OUT = /^(?:-run|-t|-k|-g|--grep|--filter|--test-?[nN]ame\S*|--tests?|-Dtest)(?:=|$)/;
const ONE_FILE =
  /\.(?:[cm]?[jt]sx?|py|go|rs|rb|java|kts?|swift|cs|[ch](?:pp)?|php|exs?|dart|vue|svelte|s?css|md|feature)(?:::\S+|:\d+)?["']?$/;
/** As in `cargo test parses_dates`. */
const TEST_NAME = /^\w+(?:_|::)[\w:]+$/;

/** Whether it picks out some files or tests, and so says little of the whole project. */
export function isNarrow({ words }: Job): boolean {
  const isName = (word: string, at: number): boolean =>
    words[at - 1] === 'test' && TEST_NAME.test(word);
  return words.some(
    (word, at) => at > 0 && (PICKS_OUT.test(word) || ONE_FILE.test(word) || isName(word, at)),
  );
}

/** The folders that it is confined to. */
export function foldersIn(job: string): string[] {
  return job.split(' ').filter((word, at) => at > 0 && /^[\w.][^=]*\/\w|^\w+\/$/.test(word));
}

/** Whether it means the same in another shell and another clone. */
export const isPortable = (job: string): boolean => !/[$…]|(?:^| )["']?\/(?!dev\/|tmp\/)/.test(job);
