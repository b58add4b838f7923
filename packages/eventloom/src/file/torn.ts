import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { sha256 } from '../format/sha256.js';
import { syncFolder } from './folder.js';
import { makePrivateFolder, writePrivateFile } from './owner.js';

const TORN_FOLDER = 'torn';

/** Keeps the trace of an interrupted write, durably, and returns its path. */
export function setAside(directory: string, session: string, bytes: Buffer): string {
  const folder = join(directory, TORN_FOLDER, session);
  makePrivateFolder(folder);
  const path = join(folder, `${sha256(bytes).slice(0, 16)}.txt`);
  writePrivateFile(path, bytes, { flush: true });
  syncFolder(folder);
  return path;
}

/** The files that hold a session's torn lines. */
export function setAsideFiles(directory: string, session: string): string[] {
  const folder = join(directory, TORN_FOLDER, session);
  return existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : [];
}
