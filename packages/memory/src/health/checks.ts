import { existsSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { FileLog } from '@zaxy/eventloom';
import type { Check, Finding } from '../doctor/doctor.js';
import { isSeenByGit, shelterOf } from '../settings/git.js';
import { isSameFile, REPLACED_SUFFIX } from '../shelter.js';
import { usage } from './usage.js';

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

export const captureCheck: Check = {
  name: 'capture',
  async run(context) {
    const { warnings, watcher, ...found } = await usage(context);
    const failure = found.last_hook_failure;
    if (failure && warnings.some(({ code }) => code === 'hook_failed')) {
      return {
        status: 'warning',
        message: `The ${failure.event} hook failed at ${failure.at}: ${failure.message}`,
        fix: `${failure.remediation} \`zaxy init\` clears this note.`,
      };
    }
    if (watcher.error) {
      const { message, remediation: fix } = watcher.error;
      return { status: 'warning', message: `The watcher is failing: ${message}`, fix };
    }
    const warning = warnings.findLast(({ code }) => /capture|watcher/.test(code));
    if (warning) return { status: 'warning', message: warning.message, fix: warning.fix };
    const watching = watcher.running ? ', and the watcher is running' : '';
    return { status: 'ok', message: `Last capture at ${found.last_capture ?? ''}${watching}.` };
  },
};
