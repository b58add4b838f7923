import { closeSync, openSync, statSync } from 'node:fs';
import { isObject, isSessionId, readBytes, systemCodeOf, type JsonObject } from '@zaxy/eventloom';

// A bundle is JSON Lines: a header, the log's lines byte for byte, and a trailer.

export const BUNDLE_VERSION = 1;

/** It states where the chain ends, which the chain itself cannot. */
export interface BundleHeader {
  zaxy_bundle: number;
  session_id: string;
  events: number;
  head_hash: string;
  exported_at: string;
}

export interface BundleTrailer {
  zaxy_bundle_end: true;
  /** Of all the lines before it, each with one LF. */
  sha256: string;
}

const HEADER_BYTES = 1024;

export function parseObject(line: string): JsonObject | undefined {
  try {
    const value: unknown = JSON.parse(line);
    return isObject(value) ? value : undefined;
  } catch {
    // To the caller, a line that is not JSON is a line that is not the object it looks for.
    return undefined;
  }
}

function firstLine(path: string): string {
  // Reading a pipe would take its start from the importer that it is meant for.
  if (!statSync(path).isFile()) return '';
  const fd = openSync(path, 'r');
  try {
    return readBytes(fd, 0, HEADER_BYTES).toString().trimStart().split('\n', 1).join('');
  } finally {
    closeSync(fd);
  }
}

/** The session that a file is a bundle of. Undefined for any other file, or one that cannot be read. */
export function sessionOfBundle(path: string): string | undefined {
  try {
    const { zaxy_bundle: version, session_id: id } = parseObject(firstLine(path)) ?? {};
    return version !== undefined && typeof id === 'string' && isSessionId(id) ? id : undefined;
  } catch (error) {
    // The import reports it, as it does for any file.
    if (systemCodeOf(error)) return undefined;
    throw error;
  }
}
