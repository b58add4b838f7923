import { isObject, type EventDraft, type JsonObject } from '@zaxy/eventloom';
import { textField, textList } from '../payload-fields.js';

export const COMMIT_EVENT = 'git.committed';

export interface FileChange {
  verb: 'added' | 'modified' | 'deleted' | 'renamed';
  path: string;
  /** The path before a rename. */
  from?: string;
}

export interface Commit {
  hash: string;
  author: string;
  subject: string;
  body: string;
  changes: FileChange[];
  /** Also counts the files of a huge commit that are not listed. */
  fileCount: number;
}

/** The shortest abbreviation that git prints. */
export const SHORT_HASH = 7;
/** Unambiguous in all but the very largest repositories. */
const SHOWN_HASH = 10;
const SHOWN_FILES = 5;
/** Lines such as `Signed-off-by:`, which say nothing of the change. */
const CREDIT = /^[ \t]*(?:[\w-]{1,40}-by|Change-Id): .*$|^🤖 Generated with .*$/gim;
const PASTED = /^```[^]*?(?:^```|$(?![^]))|^(?: {4}|\t).*/gm;
/** In a script without spaces, two characters. */
const PLAIN_WORD = /(?<!\S)[A-Za-z\u00c0-\u1fff']{2,}[,.:]?(?!\S)|[\u3040-\ud7ff]{2}/g;

function changesOf(payload: JsonObject): FileChange[] {
  const listed = (verb: FileChange['verb']): FileChange[] =>
    textList(payload[verb]).map((path) => ({ verb, path }));
  const renames = (Array.isArray(payload.renamed) ? payload.renamed : [])
    .filter(isObject)
    .flatMap((each): FileChange | [] => {
      const [from, path] = [textField(each, 'from'), textField(each, 'to')];
      return from && path ? { verb: 'renamed', path, from } : [];
    });
  return [...listed('added'), ...renames, ...listed('modified'), ...listed('deleted')];
}

/** The commit that an event records, if it does. */
export function commitOf({ type, payload }: Omit<EventDraft, 'actor'>): Commit | undefined {
  if (type !== COMMIT_EVENT) return undefined;
  const fields = payload as JsonObject;
  const hash = textField(fields, 'git_commit');
  if (!hash || !/^[\da-f]{7,64}$/.test(hash)) return undefined;
  const [subject = '', ...rest] = (textField(fields, 'message') ?? '').split('\n');
  const changes = changesOf(fields);
  return {
    hash,
    author: textField(fields, 'author') ?? 'someone',
    subject: subject.trim(),
    body: rest.join('\n').trim(),
    changes,
    fileCount: Math.max(changes.length, Number(textField(fields, 'file_count')) || 0),
  };
}

/** How much it explains: the words of its message, less pasted code and output, links and credits. */
export function proseLength({ subject, body }: Commit): number {
  const prose = `${subject}\n${body}`.replace(CREDIT, '').replace(PASTED, '');
  return prose.match(PLAIN_WORD)?.length ?? 0;
}

function filesInWords({ changes, fileCount }: Commit): string {
  const shown = changes.slice(0, SHOWN_FILES).map(({ verb, path, from }, at) => {
    const name = from ? `${from} to ${path}` : path;
    return verb === changes[at - 1]?.verb ? name : `${verb} ${name}`;
  });
  const more = fileCount - shown.length;
  return shown.join(', ') + (more > 0 ? ` and ${more} more` : '');
}

/** Its first line says which commit it is, and is shown even where the rest is cut. */
export function commitText(commit: Commit): string {
  const { hash, author, subject, body } = commit;
  const details = [body.replace(CREDIT, '').trim(), filesInWords(commit)].filter(Boolean);
  const head = `${hash.slice(0, SHOWN_HASH)} by ${author}: ${subject}`;
  return [head, ...details].join('\n— ');
}
