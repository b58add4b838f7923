import { formatTime, type EventDraft } from '@zaxy/eventloom';
import { COMMIT_EVENT } from '@zaxy/projection/internal';
import { draftOf } from '../events/origin.js';
import { cleanText } from '../text/clean.js';
import { headOf } from '../text/cut.js';

interface Change {
  /** Git's letter. */
  status: string;
  path: string;
  from?: string;
}

export interface CommitRecord {
  hash: string;
  author: string;
  time: number;
  message: string;
  changes: readonly Change[];
  reverts: readonly string[];
}

/** As for the message of a captured `git commit`. */
const MESSAGE_LENGTH = 30_000;
const AUTHOR_LENGTH = 200;
/** About a thousand paths. */
const PATH_CHARACTERS = 50_000;
const MAX_REVERTS = 1000;

export const commitRecordId = (hash: string): string => `git:${hash}`;

/** Renames come first: without them, a file loses its earlier history. */
function listed(changes: readonly Change[]): Change[] {
  let room = PATH_CHARACTERS;
  return changes
    .toSorted((a, b) => Number(b.from !== undefined) - Number(a.from !== undefined))
    .filter(({ path, from = '' }) => (room -= path.length + from.length) >= 0);
}

const unlessEmpty = <T>(list: T[]): T[] | undefined => (list.length > 0 ? list : undefined);

/** A commit from a wrong clock is dated `now`, or it would stay hidden until its day came. */
export function commitDraft(commit: CommitRecord, now: number): EventDraft {
  const { hash, author, time, message, changes, reverts } = commit;
  const kept = listed(changes);
  const paths = (statuses: RegExp): string[] | undefined =>
    unlessEmpty(kept.filter(({ status }) => statuses.test(status)).map(({ path }) => path));
  const observed_at = formatTime(time <= now ? time : now);
  return draftOf(
    COMMIT_EVENT,
    'git',
    { source: 'git', observed_at, git_commit: hash },
    {
      author: headOf(author, AUTHOR_LENGTH),
      message: headOf(cleanText(message.replace(/\r\n?/g, '\n')).trim(), MESSAGE_LENGTH),
      added: paths(/A/),
      modified: paths(/[^ADR]/),
      deleted: paths(/D/),
      renamed: unlessEmpty(kept.flatMap(({ from, path }) => (from ? { from, to: path } : []))),
      file_count: kept.length < changes.length ? changes.length : undefined,
      reverts: unlessEmpty(reverts.slice(0, MAX_REVERTS)),
      record_id: commitRecordId(hash),
    },
  );
}
