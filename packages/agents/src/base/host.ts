import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Host } from '@zaxy/capture';
import { CLIENTS, type AgentClient } from '@zaxy/capture/internal';
import { findRepository, hasMainTree, isTracked, readState } from '@zaxy/workspace';
import { stateFolderOf, type Settings } from '@zaxy/workspace';

const hosts = new WeakMap<Settings, Host>();

/** Where `init` notes a client's home, and where release 0.1 did. None for most clients. */
export function homeNotePaths(root: string, { id, homeNote }: AgentClient): string[] {
  if (!homeNote) return [];
  return [join(stateFolderOf(root), `${id}-home.json`), join(root, homeNote.formerPath)];
}

/** The homes that `init` noted, for the variables that this shell lacks. */
function notedHomes(root: string): Host['env'] {
  const entries = CLIENTS.flatMap((client): [string, string][] => {
    const { homeNote } = client;
    if (!homeNote || process.env[homeNote.variable]) return [];
    const path = homeNotePaths(root, client).find((each) => existsSync(each));
    const noted = path && readState<Record<string, unknown>>(path)?.[homeNote.field];
    return path && typeof noted === 'string' && !isTracked(path)
      ? [[homeNote.variable, noted]]
      : [];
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
