import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Host } from '@zaxy/capture';
import { isTracked } from '../settings/git.js';
import type { Settings } from '../settings/settings.js';
import { readState } from '../state-file.js';

export function codexCapturePath(root: string): string {
  return join(root, '.codex', 'zaxy-capture.json');
}

const hosts = new WeakMap<Settings, Host>();

/** Where Codex was found at `init`, for a watcher that is started from another shell. */
function notedCodexHome(root: string): string | undefined {
  const path = codexCapturePath(root);
  const noted = readState<{ codex_home: unknown }>(path)?.codex_home;
  return typeof noted === 'string' && !isTracked(path) ? noted : undefined;
}

export function hostOf(settings: Settings): Host {
  const { root } = settings;
  const host = hosts.get(settings) ?? {
    platform: process.platform,
    home: homedir(),
    env: { ...process.env, CODEX_HOME: process.env.CODEX_HOME || notedCodexHome(root) },
    projectRoot: root,
  };
  hosts.set(settings, host);
  return host;
}
