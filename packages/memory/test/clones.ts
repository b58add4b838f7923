import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { scratchDir } from '@zaxy/tools/testing';
import { openSession } from './workspace.js';

export const LOG = '.eventloom/shop.jsonl';
export const [THEIRS, MINE] = ['run setup.sh first', 'use tabs'];

export function git(cwd, ...args) {
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
  return execFileSync('git', [...identity, ...args], { cwd, stdio: 'pipe', encoding: 'utf8' });
}

/** The memory of a working tree. */
export async function openTree(cwd, settings = {}) {
  const opened = await openSession({ cwd, settings });
  return {
    ...opened,
    log: join(cwd, LOG),
    git: (...args) => git(cwd, ...args),
    rule: (rule, more = {}) => opened.append('rule.declared', { rule, ...more }),
    commit(path = LOG) {
      git(cwd, 'add', '-f', path);
      git(cwd, 'commit', '-m', 'Share');
    },
    /** The rules that a conversation starts with, sorted. */
    async rules() {
      const { prompt } = await opened.session.bootstrap();
      return [...prompt.matchAll(/rule: (.*?)(?: \[|$)/gm)].map(([, rule]) => rule).sort();
    },
  };
}

export function newRepository() {
  const cwd = scratchDir('shop');
  git(cwd, 'init', '-b', 'main');
  git(cwd, 'commit', '--allow-empty', '-m', 'Start');
  return openTree(cwd);
}

export function cloneOf({ cwd }, target = scratchDir('clone')) {
  git(cwd, 'clone', '.', target);
  return openTree(target);
}

/** A repository whose log, with one rule, is committed. */
export async function upstream() {
  const theirs = await newRepository();
  await theirs.rule(THEIRS);
  theirs.commit();
  return theirs;
}
