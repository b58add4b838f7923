// One commit can reach the log as a captured `git commit`, by import, and again after a rebase.
import { tryParseTime, type EventDraft, type JsonObject } from '@zaxy/eventloom';
import { digest } from '../model.js';
import { textField } from '../payload-fields.js';
import { commitOf, SHORT_HASH } from './commit.js';

type Recorded = Omit<EventDraft, 'actor'> & { timestamp?: string };

/** What an event tells of the commit that it records or that it made. */
export interface CommitTrace {
  /** Abbreviated in a command's output, and missing if that was silenced. */
  hash?: string;
  subject: string;
  time: number;
  /** Only an imported commit has one. */
  author?: string;
}

const MAKES_COMMIT = /\bgit (?:-\S+ \S+ )*(?:commit|revert|cherry-pick)\b/;
const SUMMARY_LINE = /^\[[^\]\n]{1,300} ([\da-f]{7,64})\] (.*)$/gm;
const FIRST_MESSAGE =
  /\bgit (?:-\S+ \S+ )*commit\b.{0,80}? (?:-[a-z]*m|--message)[ =]?(?:"\$\(cat <<-? ?'?\w+'?\n\s*(.+)|"([^"\n]+)|'([^'\n]+))/;
/** A command is dated when it ends, and may go on to push or to run tests. */
const SAME_MOMENT_MS = 600_000;

function tracesOfCommand(payload: JsonObject, time: number): CommitTrace[] {
  const command = textField(payload, 'command') ?? '';
  if (!MAKES_COMMIT.test(command)) return [];
  const printed = (textField(payload, 'stdout_excerpt', 'stdout') ?? '').matchAll(SUMMARY_LINE);
  const traces = Array.from(printed, ([, hash, said = '']) => ({
    hash,
    subject: said.trim(),
    time,
  }));
  if (traces.length > 0 || payload.outcome === 'failed' || payload.outcome === 'denied')
    return traces;
  const subject = FIRST_MESSAGE.exec(command)?.slice(1).find(Boolean)?.trim();
  return subject ? [{ subject, time }] : [];
}

/** Empty for an event that is neither a commit nor a command that made any. */
export function commitTracesOf(event: Recorded): CommitTrace[] {
  const commit = commitOf(event);
  if (!commit && event.type !== 'command.completed') return [];
  const payload = event.payload as JsonObject;
  const time = (): number =>
    tryParseTime(payload.observed_at) ?? tryParseTime(event.timestamp) ?? 0;
  if (!commit) return tracesOfCommand(payload, time());
  return [{ hash: commit.hash, subject: commit.subject, author: commit.author, time: time() }];
}

/** A rebase, a cherry-pick and most amendments keep the author, the author's date and the subject. */
export function isSameCommit(a: CommitTrace, b: CommitTrace): boolean {
  if (a.hash && b.hash && (a.hash.startsWith(b.hash) || b.hash.startsWith(a.hash))) return true;
  if (a.subject !== b.subject) return false;
  if (a.author && b.author) return a.author === b.author && a.time === b.time;
  return Boolean(a.author ?? b.author) && Math.abs(a.time - b.time) <= SAME_MOMENT_MS;
}

export const hashRecordId = (hash: string): string => `commit:${hash.slice(0, SHORT_HASH)}`;

/** The ids that an erasure keeps, so that the commit comes back in none of its forms. */
export function commitRecordIds(event: Recorded): string[] {
  return commitTracesOf(event).flatMap(({ hash, subject, author, time }) => [
    ...(hash ? [hashRecordId(hash)] : []),
    ...(author ? [`commit:${digest(author, String(time), subject)}`] : []),
  ]);
}
