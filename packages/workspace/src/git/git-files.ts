import { existsSync, lstatSync, readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { realPath } from '../util/paths.js';

// Zaxy reads git's files itself, since starting git would cost a hook a fifth of its time.

const MAX_FILE_BYTES = 1 << 20;
const HEAD = /^(?:ref:\s*refs\/|[\da-f]{40})/;

export interface GitFolders {
  gitDir: string;
  commonDir: string;
}

export function readGitFile(path: string): string | undefined {
  const stat = existsSync(path) ? statSync(path) : undefined;
  return stat?.isFile() && stat.size < MAX_FILE_BYTES
    ? readFileSync(path, 'utf8').trim()
    : undefined;
}

/** The values of a key in a file of git's settings, from every section of that name. */
export function configValues(path: string, section: string, key: string): string[] {
  const entry = new RegExp(String.raw`^\s*${key}\s*=((?:"(?:\\.|[^"\\])*"|\\.|[^#;"\\])*)`, 'i');
  let current: string | undefined;
  return (readGitFile(path) ?? '').split('\n').flatMap((line) => {
    current = /^\s*\[([\w-]+)/.exec(line)?.[1]?.toLowerCase() ?? current;
    const value = current === section ? entry.exec(line)?.[1] : undefined;
    return value?.trim().replace(/\\(.)|"/g, '$1') ?? [];
  });
}

/** Git's own test. */
export function isGitDirectory(gitDir: string, commonDir = gitDir): boolean {
  const head = join(gitDir, 'HEAD');
  if (!['objects', 'refs'].every((name) => existsSync(join(commonDir, name)))) return false;
  return (
    HEAD.test(readGitFile(head) ?? '') ||
    lstatSync(head, { throwIfNoEntry: false })?.isSymbolicLink() === true
  );
}

/** Where a folder's `.git` leads. Undefined if it has none, or one that git would not accept. */
export function gitFoldersOf(root: string): GitFolders | undefined {
  const marker = join(root, '.git');
  if (!existsSync(marker)) return undefined;
  const gitDir = realPath(resolve(root, readGitFile(marker)?.replace(/^gitdir: */, '') ?? marker));
  const common = readGitFile(join(gitDir, 'commondir'));
  const commonDir = common ? realPath(resolve(gitDir, common)) : gitDir;
  return isGitDirectory(gitDir, commonDir) ? { gitDir, commonDir } : undefined;
}
