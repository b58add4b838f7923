import type { ErrorBody } from '@zaxy/eventloom';
import type { Author, Manifest } from '../chain/manifest.js';
import type { Checkpoint } from '../chain/verify.js';

export interface Cursor {
  seq: number;
  hash: string;
}

/** How far the log was searched for what to publish, and by which rules. */
export interface Scan extends Cursor {
  rules: string;
}

export interface Published {
  commit: string;
  version: number;
  count: number;
  head: string;
  withdrawals: number;
  all: boolean;
  author: Author;
  /** Becomes that of the progress once the commit is known to have landed. */
  scan?: Scan;
}

/** Another replica, as last seen on the remote. */
export interface Peer {
  /** Undefined once its ref is gone. */
  commit: string | undefined;
  /** Of its newest commit that was signed. */
  signed?: Pick<Manifest, 'author' | 'all' | 'version' | 'withdrawals' | 'count'> & {
    formerIds: string[];
  };
  /** Why `commit` was refused. */
  fault?: ErrorBody;
  verified: Checkpoint[];
  /** The commit whose records the log has, and whether it has their conversations too. */
  taken?: { commit: string; all: boolean };
  /** Its count of withdrawals when they were last carried out. */
  heeded?: number;
  /** The records that it asked this replica to erase. */
  requests: string[];
}

/** Where a replica stands with one remote. Losing it costs time, and no record. */
export interface Progress {
  published?: Published;
  scan?: Scan;
  /** Commits that were pushed with no word back. One of them may have landed. */
  unconfirmed: Published[];
  /** An event that the log had at the last sync. A log without it has lost what was received. */
  witness?: Cursor;
  /** Whether the log may lack records of its own chain. */
  mustReadBack?: boolean;
  /** Erased records that the log never had, each perhaps with the replica that it must not come from. */
  barred?: string[];
  peers: Record<string, Peer>;
  /** How many commits the store has let go since it was pruned. */
  litter: number;
}

/** Each commit that is let go leaves a chunk behind. Withdrawn text counts as this many. */
export const MOST_LITTER = 50;
