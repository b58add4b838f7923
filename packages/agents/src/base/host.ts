import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Host } from '@zaxy/capture';
import { CLIENTS, type AgentClient } from '@zaxy/capture/internal';
import { findRepository, hasMainTree, isTracked, readState, type Settings } from '@zaxy/workspace';

const hosts = new WeakMap<Settings, Host>();

/** Undefined for a client whose home `init` does not note. */
export function homeNotePath(root: string, { homeNote }: AgentClient): string | undefined {
  return homeNote && join(root, homeNote.path);
}

/** The homes that `init` noted, for the variables that this shell lacks. */
function notedHomes(root: string): Host['env'] {
  const entries = CLIENTS.flatMap(({ homeNote }): [string, string][] => {
    if (!homeNote || process.env[homeNote.variable]) return [];
    const path = join(root, homeNote.path);
    const noted = readState<Record<string, unknown>>(path)?.[homeNote.field];
    return typeof noted === 'string' && !isTracked(path) ? [[homeNote.variable, noted]] : [];
  });
  return Object.fromEntries(entries);
}

/** Where clients look for the project's files. Nobody starts one in a bare repository. */
function projectRootOf(settings: Settings): string {
  const repository = findRepository(settings.root);
  return repository && !hasMainTree(repository) ? settings.tree : settings.root;
}

export function hostOf(settings: Settings): Host {
  const { root } = settings;
  const host = hosts.get(settings) ?? {
    platform: process.platform,
    home: homedir(),
    env: { ...process.env, ...notedHomes(root) },
    projectRoot: projectRootOf(settings),
  };
  hosts.set(settings, host);
  return host;
}
