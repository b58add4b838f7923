import { join } from 'node:path';
import { readState, zaxyHome, type Settings } from '@zaxy/workspace';
import { fingerprint, type Key } from '../chain/key.js';
import { syncFolderOf } from './place.js';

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

export const slotPath = (folder: string): string => join(folder, 'slot.json');
export const choicesPath = (slot: string): string => join(zaxyHome(), 'replicas', `${slot}.json`);

/** Names the file of a folder's choices. It is random, so that no download can name another's. */
export function readSlot(folder: string): string | undefined {
  const slot = readState<{ slot: string }>(slotPath(folder))?.slot;
  return /^[\da-f-]{36}$/.exec(String(slot))?.[0];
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
