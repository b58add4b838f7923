import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { invalidRequest, systemCodeOf, ZaxyError } from '@zaxy/eventloom';
import { realPath } from '../util/paths.js';
import { findRepository, type Repository } from './repository.js';
import { runGitWithin, type GitResult } from './tracking.js';

export interface LoggedCommit {
  hash: string;
  author: string;
  /** The author's date, in milliseconds. Unlike the committer's, it survives a rebase. */
  time: number;
  message: string;
  /** `status` is git's letter. Paths start from the folder. A merge has none. */
  changes: { status: string; path: string; from?: string }[];
}

const TIMEOUT_MS = 600_000;
/** A partial clone would otherwise download each object that it lacks. */
const OFFLINE = ['-c', 'protocol.allow=never'];
const DIFF = [
  ...['diff-tree', '--stdin', '--always', '--root', '-r', '-z', '--name-status', '--relative'],
  ...['--encoding=UTF-8', '--format=%x00%H%x00%aN%x00%at%x00%B'],
];

/** Git prints no NUL inside a message or a path, so an empty field begins each commit. */
function parseCommits(output: string): LoggedCommit[] {
  const [fields, commits] = [output.split('\0'), [] as LoggedCommit[]];
  let at = 0;
  const next = (): string => fields[at++] ?? '';
  while (at < fields.length - 1) {
    const status = next().trim().charAt(0);
    if (status === '') {
      const [hash, author, seconds, message] = [next(), next(), next(), next()];
      commits.push({ hash, author, time: Number(seconds) * 1000, message, changes: [] });
    } else {
      const from = status === 'R' ? next() : undefined;
      commits.at(-1)?.changes.push({ status, path: next(), from });
    }
  }
  return commits;
}

function outputOf(git: GitResult): string {
  if (git.status === 0) return String(git.stdout);
  if (systemCodeOf(git.error) === 'ENOENT')
    throw new ZaxyError('not_found', 'Git is not installed, or is not on the PATH.', {
      remediation: 'Install git, then try again.',
      cause: git.error,
    });
  const said = String(git.stderr).trim() || (git.error?.message ?? 'it was stopped');
  const isRange = /bad revision|invalid revision range|bad object/i.test(said);
  throw new ZaxyError(
    isRange ? 'invalid_request' : 'unreadable_file',
    `Git could not read the commits: ${said}`,
    {
      remediation: 'Check that `git log --stat` shows them, with the same range.',
      cause: git.error,
    },
  );
}

/** The commits that concern a folder. It runs only plumbing, which no user's settings restyle. */
export class GitLog {
  /** Where a shallow clone's history is cut off. These commits seem to add every file. */
  readonly boundary: ReadonlySet<string>;
  private readonly isSubfolder: boolean;

  private constructor(
    private readonly folder: string,
    { root, commonDir }: Repository,
  ) {
    const shallow = join(commonDir, 'shallow');
    this.boundary = new Set(existsSync(shallow) ? readFileSync(shallow, 'utf8').match(/\w+/g) : []);
    this.isSubfolder = realPath(folder) !== root;
  }

  static of(folder: string): GitLog {
    const repository = findRepository(folder);
    if (repository) return new GitLog(folder, repository);
    throw invalidRequest(
      `${folder} is not in a git repository, so it has no commits.`,
      'Run this in a project that git tracks.',
    );
  }

  /** Oldest first. Without a range, all that lead to HEAD: none in a new repository. */
  hashes(range?: string): string[] {
    if (range !== undefined && /^-|^$|\0/.test(range))
      throw invalidRequest(
        `${JSON.stringify(range)} is not a range of commits.`,
        'Give one such as main, v1.0..HEAD or HEAD~500..',
      );
    const revisions = range === undefined ? ['--ignore-missing', 'HEAD'] : [range];
    const [filters, paths] = this.isSubfolder
      ? [['--full-history', '--no-merges'], ['.']]
      : [[], []];
    const listing = ['rev-list', '--reverse', '--date-order', ...filters];
    return outputOf(this.run([...listing, ...revisions, '--', ...paths])).match(/\w+/g) ?? [];
  }

  read(hashes: readonly string[]): LoggedCommit[] {
    const input = hashes.map((hash) => `${hash}\n`).join('');
    const diff = (renames: string): GitResult => this.run([...DIFF, renames], input);
    const similar = diff('-M');
    // A file that changed as it moved is found by its contents, which a partial clone lacks.
    const output = outputOf(similar.status === 0 ? similar : diff('-M100%'));
    return parseCommits(output).map((commit) =>
      this.boundary.has(commit.hash) ? { ...commit, changes: [] } : commit,
    );
  }

  /** The commits that a merge brought in. None for another commit, or one that is not here. */
  mergedBy(hash: string): string[] {
    const brought = [`${hash}^2`, `^${hash}^1`];
    const { status, stdout } = this.run(['rev-list', ...brought, '--']);
    return (status === 0 && String(stdout).match(/\w+/g)) || [];
  }

  private run(args: readonly string[], input?: string): GitResult {
    return runGitWithin(TIMEOUT_MS, this.folder, [...OFFLINE, ...args], input);
  }
}
