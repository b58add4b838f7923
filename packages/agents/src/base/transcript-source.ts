import { closeSync, openSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { GrowingSource } from '@zaxy/capture';
import { formatTime, readBytes, sha256 } from '@zaxy/eventloom';
import type { StoredConversation } from './database.js';

/** A transcript, and the workspace's folder in the working tree where its conversation ran. */
export interface Transcript {
  path: string;
  workspaceRoot: string;
  /** @internal Set for a conversation in a database. `path` then only names it. */
  stored?: StoredConversation;
}

const CHUNK_BYTES = 1 << 20;

/** Without a stream, which would cost a hook more time to load than the reading takes. */
export function transcriptSource(path: string, chunkBytes = CHUNK_BYTES): GrowingSource {
  return {
    name: path,
    get modifiedAt() {
      return formatTime(Math.floor(statSync(path).mtimeMs));
    },
    async *open(start = 0) {
      const fd = openSync(path, 'r');
      try {
        for (let at = start; ;) {
          const chunk = readBytes(fd, at, chunkBytes);
          if (chunk.length === 0) return;
          at += chunk.length;
          yield chunk;
          // Lets a deadline pass in a long file.
          await new Promise(setImmediate);
        }
      } finally {
        closeSync(fd);
      }
    },
  };
}

export function cursorFolderOf(indexPath: string): string {
  return join(indexPath, 'transcripts');
}

export function cursorPathOf(indexPath: string, transcriptPath: string): string {
  return join(cursorFolderOf(indexPath), sha256(transcriptPath).slice(0, 32));
}

/** Hooks keep a cursor of their own: the watcher's would pass over all that they leave out. */
export function hookCursorPathOf(indexPath: string, transcriptPath: string): string {
  return `${cursorPathOf(indexPath, transcriptPath)}.hooks`;
}
