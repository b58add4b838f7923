import { existsSync, readdirSync } from 'node:fs';
import type { LogRepository } from '../contract.js';
import { isSessionId } from '../limits.js';
import { FileLog, type FileLogOptions } from './file-log.js';

/** Files that the Python tool keeps beside its sessions. */
const NOT_SESSIONS = new Set(['__refs__', 'remote_audit']);

/** The sessions that have a log in the folder, by name. */
export function listSessions(directory: string): string[] {
  if (!existsSync(directory)) return [];
  return readdirSync(directory)
    .filter((name) => name.endsWith('.jsonl'))
    .map((name) => name.slice(0, -'.jsonl'.length))
    .filter((session) => isSessionId(session) && !NOT_SESSIONS.has(session))
    .sort();
}

export class FileLogRepository implements LogRepository {
  constructor(
    readonly location: string,
    private readonly options: FileLogOptions = {},
  ) {}

  open(session: string): FileLog {
    return new FileLog(this.location, session, this.options);
  }

  sessions(): Promise<string[]> {
    return Promise.resolve(listSessions(this.location));
  }

  close(): Promise<void> {
    return Promise.resolve();
  }
}
