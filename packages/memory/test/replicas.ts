import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { scratchDir } from '@zaxy/tools/testing';
import { openWorkspace } from './workspace.js';

export const git = (cwd, ...args) =>
  execFileSync('git', args, { cwd, stdio: 'pipe', encoding: 'utf8', maxBuffer: Infinity }).trim();

export function newRemote(...flags) {
  const remote = scratchDir('remote');
  git(remote, 'init', '--bare', ...flags);
  return remote;
}

/** A workspace's memory, with what the tests of sync ask of it. */
export async function openReplica(cwd, options = {}) {
  const opened = await openWorkspace({ cwd, ...options });
  const { session } = opened;
  return {
    ...opened,
    sync: (more = {}) => session.sync({ yes: true, trust: ['all'], ...more }),
    facts: async () => (await session.exportFacts()).facts.map(({ text }) => text).sort(),
    briefing: async () => (await session.bootstrap()).prompt,
    logPath: join(cwd, '.eventloom', `${session.id}.jsonl`),
  };
}

export function newClone(remote, author, options = {}) {
  const cwd = scratchDir(author.toLowerCase());
  git(cwd, 'clone', remote, '.');
  git(cwd, 'config', 'user.name', author);
  git(cwd, 'config', 'user.email', `${author.toLowerCase()}@example.com`);
  return openReplica(cwd, options);
}

/** Clones that trust each other. */
export async function newTeam(authors = ['Alice', 'Bob'], options = {}) {
  const remote = newRemote();
  const members = [];
  for (const author of authors) members.push(await newClone(remote, author));
  const meet = async () => {
    for (const member of [...members, ...members.slice(0, -1)]) await member.sync(options);
  };
  await meet();
  return { remote, members, meet };
}

/** Every object of a repository, reachable or not. */
export const objectsIn = (gitDir) =>
  git(gitDir, `--git-dir=${gitDir}`, 'cat-file', '--batch-all-objects', '--batch');

/** The files that the remote's refs reach. */
export const publishedOn = (remote) =>
  git(remote, 'for-each-ref', '--format=%(refname)', 'refs/zaxy')
    .split('\n')
    .filter(Boolean)
    .map((ref) => git(remote, 'grep', '-h', '', ref))
    .join('\n');

export const refOf = (id) => `refs/zaxy/project/${id}`;

/** Replaces a replica's commit, as anyone with push access can. */
export function tamper(remote, id, change) {
  const folder = scratchDir('tamper');
  git(folder, 'init');
  git(folder, 'fetch', remote, refOf(id));
  git(folder, 'checkout', 'FETCH_HEAD');
  change(folder);
  git(folder, 'add', '-A');
  git(
    folder,
    '-c',
    'user.name=M',
    '-c',
    'user.email=m@example.com',
    'commit',
    '--amend',
    '-m',
    'x',
  );
  git(folder, 'push', '--force', remote, `HEAD:${refOf(id)}`);
}
