import { existsSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { FileLog } from '@zaxy/eventloom';
import { gitBackupPathOf, isSameFile, isSeenByGit, REPLACED_SUFFIX } from '@zaxy/workspace';
import type { Finding } from '@zaxy/workspace';
import type { Check } from './check.js';

function backupOf(log: string, backupFolder: string): Finding {
  if (!isSameFile(log, join(backupFolder, basename(log)))) {
    return {
      status: 'warning',
      message: `The log cannot be hard-linked into ${backupFolder}, so \`git clean -fdx\` would delete it.`,
      fix: 'Make that folder writable, or set EVENTLOOM_PATH to a folder outside the repository.',
    };
  }
  const replaced = readdirSync(backupFolder).filter((name) => name.endsWith(REPLACED_SUFFIX));
  if (replaced.length === 0)
    return {
      status: 'ok',
      message: `The log is hard-linked into ${backupFolder}, so \`git clean\` cannot delete it.`,
    };
  return {
    status: 'warning',
    message:
      'A log was replaced, and Zaxy kept the old copy. `zaxy memory forget` does not erase from that copy.',
    fix: `Run \`zaxy repair\` to take back any events that only it has, or delete: ${replaced.map((name) => join(backupFolder, name)).join(', ')}`,
  };
}

export const gitBackupCheck: Check = {
  name: 'git-clean',
  run({ log, services }) {
    const backupFolder = gitBackupPathOf(services.settings.eventloomPath);
    return Promise.resolve(
      backupFolder && log instanceof FileLog && existsSync(log.location)
        ? backupOf(log.location, backupFolder)
        : { status: 'ok', message: 'There is no log that `git clean` could delete.' },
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
        : { status: 'ok', message: 'The log will not be committed to git.' },
    );
  },
};
