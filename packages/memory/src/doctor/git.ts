import { existsSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { FileLog } from '@zaxy/eventloom';
import { isSeenByGit, shelterOf } from '../settings/git.js';
import { isSameFile, REPLACED_SUFFIX } from '../shelter.js';
import type { Check, Finding } from './doctor.js';

function secondNameOf(log: string, shelter: string): Finding {
  if (!isSameFile(log, join(shelter, basename(log)))) {
    return {
      status: 'warning',
      message: `The log cannot be linked into ${shelter}, so \`git clean -fdx\` would delete it.`,
      fix: 'Make that folder writable, or set EVENTLOOM_PATH to a folder outside the repository.',
    };
  }
  const replaced = readdirSync(shelter).filter((name) => name.endsWith(REPLACED_SUFFIX));
  if (replaced.length === 0) return { status: 'ok', message: `The log is also in ${shelter}.` };
  return {
    status: 'warning',
    message: 'A log was replaced, and the one before it was kept. Erasures do not reach it.',
    fix: `Read, then delete: ${replaced.map((name) => join(shelter, name)).join(', ')}`,
  };
}

export const secondNameCheck: Check = {
  name: 'git-clean',
  run({ log, services }) {
    const shelter = shelterOf(services.settings.eventloomPath);
    return Promise.resolve(
      shelter && log instanceof FileLog && existsSync(log.location)
        ? secondNameOf(log.location, shelter)
        : { status: 'ok', message: 'No log is in the reach of `git clean`.' },
    );
  },
};

export const privacyCheck: Check = {
  name: 'git-ignore',
  run({ log }) {
    const isExposed =
      log instanceof FileLog && existsSync(log.location) && isSeenByGit(log.location);
    return Promise.resolve(
      isExposed
        ? {
            status: 'warning',
            message: `Git does not ignore ${log.location}, so a commit may publish it.`,
            fix: 'Unless you mean to share it, ignore its folder and untrack it with `git rm --cached`, or set EVENTLOOM_PATH to a new folder.',
          }
        : { status: 'ok', message: 'No commit would take the log.' },
    );
  },
};
