import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sha256 } from '../format/sha256.js';
import { syncFolder } from './folder.js';

const TORN_FOLDER = 'torn';

/** Keeps the trace of an interrupted write, durably, and returns its path. */
export function setAside(directory: string, session: string, bytes: Buffer): string {
  const folder = join(directory, TORN_FOLDER, session);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const path = join(folder, `${sha256(bytes).slice(0, 16)}.txt`);
  writeFileSync(path, bytes, { mode: 0o600, flush: true });
  syncFolder(folder);
  return path;
}

/** The files that hold a session's torn lines. */
export function setAsideFiles(directory: string, session: string): string[] {
  const folder = join(directory, TORN_FOLDER, session);
  return existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : [];
}
