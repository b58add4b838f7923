import { readState, realPath, type Settings } from '@zaxy/workspace';
import { fingerprint, type Key } from '../chain/key.js';
import { syncFolderOf } from './place.js';
import { choicesPath, readSlot } from './slot.js';

export interface RemoteChoices {
  /** As `Remote.name`, without credentials. */
  name: string;
  shown: string;
  /** What the user agreed to send there. Undefined until they have. */
  sends?: 'knowledge' | 'all';
  isAuto?: boolean;
}

/** A replica's key and what its user chose. It is kept in `ZAXY_HOME`, where no clone can forge it. */
export interface Choices {
  key: Key;
  /** The folder that the key writes for. */
  place: string;
  /** Those that it had before it was found to be a copy. It writes with them no more. */
  formerKeys: Key[];
  /** The name under which it last synced. */
  author?: string;
  /** By id: the author's name when trust was given, which the replica cannot change. */
  trusted: Record<string, string>;
  /** The replicas whose records are hidden. */
  withdrawn: string[];
  /** By `Remote.key`. */
  remotes: Record<string, RemoteChoices>;
}

export function firstChoices(key: Key, place: string): Choices {
  return { key, place, formerKeys: [], trusted: {}, withdrawn: [], remotes: {} };
}

export function choicesIn(slot: string | undefined): Choices | undefined {
  const choices = slot === undefined ? undefined : readState<Choices>(choicesPath(slot));
  return choices?.key?.d ? { ...firstChoices(choices.key, ''), ...choices } : undefined;
}

/** Its id, then its former ones. */
export function ownIds({ key, formerKeys }: Choices): string[] {
  return [key, ...formerKeys].map(({ x }) => fingerprint(x));
}

/** Undefined for a session that was never synced. */
export function readChoices(settings: Settings, session: string): Choices | undefined {
  return choicesIn(readSlot(syncFolderOf(settings, session)));
}

/** What a purge of the session must delete. */
export function replicaPaths(settings: Settings, session: string): string[] {
  const folder = syncFolderOf(settings, session);
  const slot = readSlot(folder);
  // A copy that has not synced yet still names the key of its original.
  const isOwn = slot && choicesIn(slot)?.place === realPath(folder);
  return [folder, ...(isOwn ? [choicesPath(slot)] : [])];
}
