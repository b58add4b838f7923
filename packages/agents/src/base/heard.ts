import { dirname, join } from 'node:path';
import { ifPossible, lockFile, makePrivateFolder, sha256 } from '@zaxy/eventloom';
import { readState, writeState } from '@zaxy/workspace';

/** A conversation, or one of its subagents. */
export interface Listener {
  conversation?: string;
  agent?: string;
}

/** What a listener has in its context. */
export interface Heard {
  /** It holds its own events after this one. Those before it were compacted away. */
  since: number;
  /** The events that a start or a prompt showed. */
  shown: number[];
  /** The codes of the errors, files and concerns that were dealt with after a tool call. */
  met: string[];
}

const REMEMBERED = 1000;
const LOCK_WAIT_MS = 2000;

function pathOf(indexPath: string, { conversation = '', agent }: Listener): string {
  return join(
    indexPath,
    'seen',
    sha256(agent ? `${conversation} ${agent}` : conversation).slice(0, 32),
  );
}

export function heardBy(indexPath: string, listener: Listener): Heard {
  const { since = 0, shown = [], met = [] } = readState<Heard>(pathOf(indexPath, listener)) ?? {};
  return { since, shown, met };
}

/**
 * Lets `tell` choose what to say, and notes it. Hooks of parallel tool calls take turns. On a disk
 * that is read-only or full, a line may be shown twice.
 */
export async function noteHeard(
  indexPath: string,
  listener: Listener,
  tell: (heard: Heard) => Promise<{ text: string; heard?: Heard }>,
): Promise<string> {
  const path = pathOf(indexPath, listener);
  ifPossible(() => makePrivateFolder(dirname(path)));
  const lock = await lockFile(`${path}.lock`, 'exclusive', LOCK_WAIT_MS).catch(() => undefined);
  try {
    const { text, heard } = await tell(heardBy(indexPath, listener));
    const kept = heard && {
      ...heard,
      shown: heard.shown.slice(-REMEMBERED),
      met: heard.met.slice(-REMEMBERED),
    };
    if (kept) ifPossible(() => writeState(path, kept));
    return text;
  } finally {
    lock?.release();
  }
}
