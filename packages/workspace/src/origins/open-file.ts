import { closeSync, existsSync, fstatSync, openSync } from 'node:fs';
import { eventsIn, type LogEvent } from '@zaxy/eventloom';
import type { Sorted } from './sorting.js';

export interface OpenFile {
  fd: number;
  id: string;
  size: number;
  /** As Zaxy creates a log. Git does so only under a strict umask. */
  isPrivate: boolean;
}

export function withFile<T>(path: string, use: (file: OpenFile | undefined) => T): T {
  if (!existsSync(path)) return use(undefined);
  const fd = openSync(path, 'r');
  try {
    const { ino, birthtimeNs, size, mode } = fstatSync(fd, { bigint: true });
    const id = `${ino}:${birthtimeNs}`;
    return use({ fd, id, size: Number(size), isPrivate: (mode & 0o77n) === 0n });
  } finally {
    closeSync(fd);
  }
}

export const eventsOf = ({ fd, size }: OpenFile, from?: Sorted['last']): Generator<LogEvent> =>
  eventsIn(fd, size, from);
