import { closeSync, constants, existsSync, fstatSync, openSync, realpathSync } from 'node:fs';
import { isAbsolute, relative, resolve, sep } from 'node:path';
import { isObject, readBytes, sha256, systemCodeOf, type EventDraft } from '@zaxy/eventloom';
import type { JsonObject, LogEvent } from '@zaxy/eventloom';
import { kindOf, RULES, textList } from '@zaxy/projection';
import type { Settings } from '@zaxy/workspace';
import type { Services } from '../context/context.js';

/** A file as it was when a fact was recorded. The path is relative to the workspace. */
interface FileHash {
  path: string;
  sha256: string;
  bytes: number;
}

const MAX_FILES = 20;
const MAX_FILE_BYTES = 8 << 20;
/** Types whose `path` or `files` say where something happened, and are no claim about content. */
const NOT_CLAIMS = /^(?:transcript|memory|hook|inference)\./;

/** The way from a folder to a path inside it, with forward slashes. */
function inside(folder: string, path: string): string | undefined {
  const way = relative(folder, path).split(sep);
  return way[0] === '..' || isAbsolute(way.join(sep)) ? undefined : way.join('/');
}

/** Undefined unless the path leads, through any links, to a regular file in the tree. */
function withFile<T>(
  tree: string,
  path: string,
  use: (fd: number, size: number) => T,
): T | undefined {
  if (!existsSync(resolve(tree, path))) return undefined;
  try {
    const real = realpathSync(resolve(tree, path));
    if (inside(realpathSync(tree), real) === undefined) return undefined;
    // Without the flag, opening a named pipe would wait for a writer.
    const fd = openSync(real, constants.O_RDONLY | constants.O_NONBLOCK);
    try {
      const stats = fstatSync(fd);
      return stats.isFile() ? use(fd, stats.size) : undefined;
    } finally {
      closeSync(fd);
    }
  } catch (error) {
    // Stored names are free text, so one that names no readable file is no fault.
    if (systemCodeOf(error)) return undefined;
    throw error;
  }
}

function hashOf(settings: Settings, name: string): FileHash | undefined {
  const { tree } = settings;
  for (const full of new Set([resolve(tree, name), resolve(settings.cwd, name)])) {
    const path = inside(tree, full) ?? inside(settings.root, full);
    if (path === undefined) continue;
    const hash = withFile(tree, path, (fd, bytes) =>
      bytes > MAX_FILE_BYTES ? undefined : { path, sha256: sha256(readBytes(fd, 0, bytes)), bytes },
    );
    if (hash) return hash;
  }
  return undefined;
}

/**
 * Adds `file_hashes` to a fact or a note that names files of the workspace. A remote caller's
 * files are not here, and hashes or marks would let it probe the server's.
 */
export function withFileHashes({ settings, remote }: Services, draft: EventDraft): EventDraft {
  const { type, payload } = draft;
  if (remote || !isObject(payload) || payload.file_hashes !== undefined || NOT_CLAIMS.test(type))
    return draft;
  if (kindOf(RULES[type]?.entityType ?? 'event') !== 'knowledge') return draft;
  const names = new Set([
    ...[payload, isObject(payload.metadata) ? payload.metadata : {}]
      .flatMap(({ files, file, path }) => [files, file, path])
      .flatMap(textList),
    ...(RULES[type]?.entityType === 'note' ? textList(payload.key) : []),
  ]);
  const hashes = [...names].slice(0, MAX_FILES).flatMap((name) => hashOf(settings, name) ?? []);
  return hashes.length > 0 ? { ...draft, payload: { ...payload, file_hashes: hashes } } : draft;
}

function recordedHashes({ file_hashes: list }: JsonObject): FileHash[] {
  return (Array.isArray(list) ? list.slice(0, MAX_FILES) : []).flatMap((each) => {
    const { path, sha256: hash, bytes } = isObject(each) ? each : {};
    const isWhole =
      typeof path === 'string' && typeof hash === 'string' && typeof bytes === 'number';
    return isWhole ? { path, sha256: hash, bytes } : [];
  });
}

/** Marks facts whose files have changed or gone. It reads a file once, and only if its size is unchanged. */
export function staleMarks({
  settings,
  remote,
}: Services): (item: { event: LogEvent }) => string[] {
  if (remote) return () => [];
  const { tree } = settings;
  const hashes = new Map<string, string>();
  const isUnchanged = ({ path, sha256: recorded, bytes }: FileHash): boolean | undefined =>
    withFile(tree, path, (fd, size) => {
      if (size !== bytes || size > MAX_FILE_BYTES) return false;
      if (!hashes.has(path)) hashes.set(path, sha256(readBytes(fd, 0, size)));
      return hashes.get(path) === recorded;
    });
  return ({ event }) => (recordedHashes(event.payload).every(isUnchanged) ? [] : ['may be stale']);
}
