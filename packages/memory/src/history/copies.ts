// Each file-sync tool names its conflicted copies in its own way, but all begin with the file's
// name. So a copy is known by that, and by what it holds.
import { closeSync, existsSync, fstatSync, openSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { FileLog, ifPossible, isSessionId, linesForward, parseLine } from '@zaxy/eventloom';
import { placeLine, type LogEvent } from '@zaxy/eventloom';
import { gitBackupPathOf, replacedLogs } from '@zaxy/workspace';
import { repairFilesOf } from '../base/repair-files.js';
import type { SessionContext } from '../context/context.js';
import { findCited } from './resolve-citation.js';

export interface Copy {
  path: string;
  /** False for a mere backup, all of whose events the log has. */
  isConflicted: boolean;
}

function* eventsInFile(path: string): Generator<LogEvent, undefined> {
  const fd = openSync(path, 'r');
  try {
    let seq = 0;
    for (const { bytes, start } of linesForward(fd, 0, fstatSync(fd).size)) {
      const parsed = parseLine(bytes.toString());
      if (typeof parsed !== 'string') yield placeLine(parsed, ++seq, start);
    }
  } finally {
    closeSync(fd);
  }
}

function firstEventIn(path: string): LogEvent | undefined {
  return ifPossible(() => {
    const [first] = eventsInFile(path);
    return first;
  });
}

/** The session that a file's name would stand for, were it not a copy. */
export function sessionNamedBy(path: string): string | undefined {
  const name = basename(path, '.jsonl');
  return path.endsWith('.jsonl') && isSessionId(name) ? name : undefined;
}

async function asCopy(context: SessionContext, path: string): Promise<Copy | undefined> {
  const { id, log } = context;
  const { draft, whole } = repairFilesOf(log.location);
  if (path === whole) return { path, isConflicted: true };
  const first = path === draft ? undefined : firstEventIn(path);
  if (!first || (first.thread !== id && first.hash !== firstEventIn(log.location)?.hash)) return;
  let last = first;
  for (const event of eventsInFile(path)) last = event;

  const isConflicted =
    /conflict/i.test(basename(path).slice(id.length)) ||
    !(await findCited(context, { seq: last.seq, hashPrefix: last.hash }));
  // A session that was begun from a bundle of this one is no copy of it.
  const isSession = sessionNamedBy(path) !== undefined && (!isConflicted || last.thread !== id);
  return isSession ? undefined : { path, isConflicted };
}

/** The files beside a log that hold its events. */
export async function copiesOfLog(context: SessionContext): Promise<Copy[]> {
  const { id, log } = context;
  const folder = dirname(log.location);
  if (!(log instanceof FileLog) || !existsSync(folder)) return [];
  const copies: Copy[] = [];
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    const mayBeCopy = entry.isFile() && entry.name.startsWith(id) && path !== log.location;
    const copy = mayBeCopy && (await asCopy(context, path));
    if (copy) copies.push(copy);
  }
  return copies;
}

export async function conflictedCopies(context: SessionContext): Promise<string[]> {
  return (await copiesOfLog(context)).filter((copy) => copy.isConflicted).map(({ path }) => path);
}

/** What git's folder keeps of the log from before git replaced its file. */
export function replacedVersions({ id, services }: SessionContext): string[] {
  const folder = gitBackupPathOf(services.settings.eventloomPath);
  return folder ? replacedLogs(folder, id) : [];
}
