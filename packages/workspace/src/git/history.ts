import { basename, dirname } from 'node:path';
import { runGit } from './tracking.js';

const linesOf = (output: Buffer | null): string[] => (output?.toString() ?? '').split('\n');

/** Whether a commit that was not made in this clone touches the file, as far as git can tell. */
export function hasCommitsFromElsewhere(path: string, { ifTooLong = true } = {}): boolean {
  const folder = dirname(path);
  const name = `:(icase,literal)${basename(path)}`;
  const touching = runGit(folder, 'rev-list', '--all', '--full-history', '--', name);
  if (touching.signal) return ifTooLong;
  if (!linesOf(touching.stdout).some(Boolean)) return false;
  const { stdout } = runGit(folder, 'log', '--walk-reflogs', '--all', '--format=%H %gs');
  const madeHere = new Set(linesOf(stdout).map((line) => /^(\w+) commit\b/.exec(line)?.[1]));
  return linesOf(touching.stdout).some((commit) => commit && !madeHere.has(commit));
}

/** The paths under a folder's entry that are as git put them there. Undefined when git cannot say. */
export function checkedOutFiles(folder: string, entry: string): string[] | undefined {
  const { status, stdout } = runGit(folder, 'ls-files', '-tcm', '--', `:(icase,literal)${entry}`);
  if (status !== 0) return undefined;
  const listed = linesOf(stdout).filter(Boolean);
  const changed = new Set(listed.flatMap((line) => (line.startsWith('C') ? line.slice(2) : [])));
  return listed.map((line) => line.slice(2)).filter((path) => !changed.has(path));
}

/** Whether the file's content is git's, and so may be anyone's. */
export function isAsCheckedOut(path: string): boolean {
  return (checkedOutFiles(dirname(path), basename(path)) ?? []).length > 0;
}
