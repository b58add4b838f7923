import { spawn } from 'node:child_process';
import { existsSync, fstatSync, rmSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  ensureLogFolder,
  formatTime,
  lockFile,
  makePrivateFolder,
  toZaxyError,
  ZaxyError,
} from '@zaxy/eventloom';
import { readState, writeState, type Settings } from '@zaxy/workspace';
import type { AgentMemory } from '../base/agent-memory.js';
import { TranscriptFinder } from './discover.js';
import { undoingRecreatedFolders } from './recreated-folders.js';
import { watcherPaths, watcherStatus, type WatcherState, type WatcherStatus } from './status.js';

const POLL_MS = 1000;
/** Among very many transcripts, looking takes at most this share of the time. */
const LOOKING_SHARE = 0.02;
const MAX_POLL_MS = 15_000;
const WAIT_MS = 15_000;
/** Outlasts the moment for which a status check holds the lock. */
const LOCK_WAIT_MS = 500;

/** Follows the project's transcripts until the workspace is gone. It may be killed at any moment. */
export async function watch(memory: AgentMemory): Promise<void> {
  const { settings } = memory;
  const paths = watcherPaths(settings);
  ensureLogFolder(settings.eventloomPath);
  makePrivateFolder(dirname(paths.lock));
  const lock = await lockFile(paths.lock, 'exclusive', LOCK_WAIT_MS);
  const { ino } = fstatSync(lock.fd);
  const isWanted = (): boolean =>
    existsSync(settings.root) && statSync(paths.lock, { throwIfNoEntry: false })?.ino === ino;
  const state: WatcherState = {
    pid: process.pid,
    started_at: formatTime(Date.now()),
    recorded: 0,
    error: null,
  };
  try {
    writeState(paths.state, state);
    const finder = new TranscriptFinder(settings);
    while (isWanted()) {
      const began = performance.now();
      const changed = await finder.changed();
      const pause = Math.min(MAX_POLL_MS, (performance.now() - began) / LOOKING_SHARE);
      for (const transcript of changed) {
        if (!isWanted()) break;
        try {
          const [report] = await undoingRecreatedFolders(settings, async () =>
            (await memory.session()).followTranscripts([transcript], isWanted),
          );
          state.recorded += report?.imported ?? 0;
          state.error = null;
        } catch (error) {
          state.error = toZaxyError(error).toJSON();
          finder.retry([transcript]);
        }
        if (isWanted()) writeState(paths.state, state);
      }
      // The first look reads each file's header, and says nothing of the cost of the next.
      const wait = changed.length > 0 ? POLL_MS : Math.max(POLL_MS, pause);
      await sleep(wait);
    }
  } finally {
    lock.release();
  }
}

async function waitFor(isDone: () => boolean, what: string, remediation: string): Promise<void> {
  const began = performance.now();
  while (!isDone()) {
    if (performance.now() - began > WAIT_MS)
      throw new ZaxyError('lock_timeout', `The watcher did not ${what}.`, { remediation });
    await sleep(25);
  }
}

/** Runs Node with `args`, which must call `watch`, unless the workspace has a watcher already. */
export async function startWatcher(
  settings: Settings,
  args: readonly string[],
  env: NodeJS.ProcessEnv,
): Promise<WatcherStatus> {
  const { state } = watcherPaths(settings);
  if (watcherStatus(settings).running) return watcherStatus(settings);
  const before = readState<WatcherState>(state)?.pid;
  // It must not keep the project's folder in use.
  const cwd = dirname(process.execPath);
  const options = { cwd, env, detached: true, stdio: 'ignore', windowsHide: true } as const;
  spawn(process.execPath, args, options).unref();
  await waitFor(
    () => readState<WatcherState>(state)?.pid !== before && watcherStatus(settings).running,
    'start',
    'Run `zaxy capture run` to see why.',
  );
  return watcherStatus(settings);
}

/** Returns whether one was running. */
export async function stopWatcher(settings: Settings): Promise<boolean> {
  const { state } = watcherPaths(settings);
  const { running, pid } = watcherStatus(settings);
  if (pid) process.kill(pid);
  await waitFor(() => !watcherStatus(settings).running, 'stop', `End process ${pid ?? 0}.`);
  rmSync(state, { force: true });
  return running;
}
