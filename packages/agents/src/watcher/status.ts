import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { tryLockFile, type ErrorBody } from '@zaxy/eventloom';
import { readState, stateFolderOf, type Settings } from '@zaxy/workspace';

export interface WatcherStatus {
  running: boolean;
  /** True when it was started and has ended without being stopped, as after a reboot. */
  interrupted: boolean;
  pid: number | null;
  started_at: string | null;
  /** The events that it has recorded since it started. */
  recorded: number;
  /** Why its last round failed. */
  error: ErrorBody | null;
}

export type WatcherState = Pick<WatcherStatus, 'pid' | 'started_at' | 'recorded' | 'error'>;

export function watcherPaths({ root }: Settings): { lock: string; state: string } {
  const folder = stateFolderOf(root);
  return { lock: join(folder, 'capture.lock'), state: join(folder, 'capture.json') };
}

/** The kernel's lock says whether it runs, since a process id may be in use again. */
export function watcherStatus(settings: Settings): WatcherStatus {
  const paths = watcherPaths(settings);
  const exists = existsSync(paths.lock);
  const lock = exists ? tryLockFile(paths.lock, 'shared') : undefined;
  lock?.release();
  const free = !exists || lock !== undefined;
  const state = readState<WatcherState>(paths.state) ?? {};
  return {
    running: !free,
    interrupted: Boolean(free && state.pid),
    pid: free ? null : (state.pid ?? null),
    started_at: state.started_at ?? null,
    recorded: state.recorded ?? 0,
    error: state.error ?? null,
  };
}
