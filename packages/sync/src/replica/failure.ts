import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { formatTime, maskSecrets, toZaxyError, type ErrorBody } from '@zaxy/eventloom';
import { readState, writeState, type Settings } from '@zaxy/workspace';
import { withoutCredentials } from '../git/address.js';
import { syncFolderOf } from './place.js';

export interface SyncFailure extends ErrorBody {
  at: string;
}

type Failures = Record<string, SyncFailure>;

const pathOf = (settings: Settings, session: string): string =>
  join(syncFolderOf(settings, session), 'failures.json');

/** By the name of a remote: why its last sync in the background failed, unless one has worked since. */
export function readFailures(settings: Settings, session: string): Failures {
  return (readState<Failures>(pathOf(settings, session)) ?? {}) as Failures;
}

/** With no error, it clears the remote's failure. */
export function noteOutcome(
  settings: Settings,
  session: string,
  remote: string,
  error?: unknown,
): void {
  const name = withoutCredentials(remote);
  const { [name]: earlier, ...failures } = readFailures(settings, session);
  if (!earlier && error === undefined) return;
  if (error !== undefined) {
    const { code, message, remediation } = toZaxyError(error);
    failures[name] = {
      at: formatTime(Date.now()),
      code,
      message: maskSecrets(message),
      remediation,
    };
  }
  if (Object.keys(failures).length > 0) writeState(pathOf(settings, session), failures);
  else rmSync(pathOf(settings, session), { force: true });
}
