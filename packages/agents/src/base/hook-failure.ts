import { join } from 'node:path';
import { ensureLogFolder, formatTime, maskSecrets, toZaxyError } from '@zaxy/eventloom';
import { isAsCheckedOut, readState, writeState, type Settings } from '@zaxy/workspace';

export interface HookFailure {
  at: string;
  /** The client's name for the event, or the trigger. */
  event: string;
  message: string;
  remediation: string;
}

export function failurePath({ eventloomPath }: Settings): string {
  return join(eventloomPath, 'runtime', 'hook-failure.json');
}

/** A hook may not fail aloud, so its newest failure waits here for `zaxy doctor`. */
export function noteFailure(settings: Settings, event: string, error: unknown): void {
  const { message, remediation } = toZaxyError(error);
  ensureLogFolder(settings.eventloomPath);
  writeState(failurePath(settings), {
    at: formatTime(Date.now()),
    event: event.slice(0, 80),
    message: maskSecrets(message).slice(0, 1000),
    remediation,
  });
}

export function lastFailure(settings: Settings): HookFailure | undefined {
  const path = failurePath(settings);
  const failure = readState<HookFailure>(path);
  return failure?.at && !isAsCheckedOut(path) ? (failure as HookFailure) : undefined;
}
