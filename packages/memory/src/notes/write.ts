import { isDeepStrictEqual } from 'node:util';
import { invalidRequest, isObject, maskSecrets, prepareDraft } from '@zaxy/eventloom';
import { rivalsOf, withoutTwins } from '@zaxy/projection/internal';
import { NOTE_EVENT, noteIn, type NoteContent } from '../base/note-content.js';
import { presentOf } from '../base/present.js';
import type { SessionContext } from '../context/context.js';
import { withFileHashes } from '../history/file-hashes.js';
import { append } from '../record/append.js';
import { invalidate } from '../record/invalidate.js';
import { checkKey, currentVersion, noSuchNote, readNotes } from './read.js';

export interface NoteDraft {
  key: string;
  body: string;
  title?: string;
  metadata?: Record<string, unknown>;
  /** No sync carries it. Default: as its last version. */
  private?: boolean;
  /** Default: `user`. */
  actor?: string;
}

export interface NoteWritten {
  status: 'added' | 'updated' | 'unchanged' | 'removed';
  namespace: string;
  key: string;
  /** The event that was written; for `unchanged`, the version that stands. */
  citation: string;
  /** The payload paths in which a secret was masked. */
  masked?: string[];
  warnings?: string[];
}

const MAX_TITLE_LENGTH = 1000;

function checkNote({ key, body, title = '', metadata = {} }: NoteDraft): void {
  // Masked, two such keys would become one.
  if (maskSecrets(key) !== key)
    throw invalidRequest("The note's key looks like a secret.", 'Name the note another way.');
  if (typeof body !== 'string' || !body.trim())
    throw invalidRequest(
      "The note's body is empty.",
      'Give its text. To get rid of the note, remove it instead.',
    );
  if (typeof title !== 'string' || title.length > MAX_TITLE_LENGTH)
    throw invalidRequest(
      `A title must be text of up to ${MAX_TITLE_LENGTH} characters.`,
      'Shorten it.',
    );
  if (!isObject(metadata))
    throw invalidRequest('metadata must be an object.', 'For example: {"owner": "ops"}.');
}

/** A new version replaces the body, and keeps the title and metadata unless it gives its own. */
export async function addNote(context: SessionContext, draft: NoteDraft): Promise<NoteWritten> {
  const key = checkKey(draft.key);
  checkNote(draft);
  const { fact, before, isDisputed } = await context.read(async (ledger) => {
    const current = currentVersion(ledger, key);
    // The user's note takes over nothing from a stranger's.
    const fact = current && !ledger.untrusted(current.seq) ? current : undefined;
    const isDisputed = !!fact && rivalsOf(ledger, fact.seq, presentOf(ledger)).length > 0;
    return { fact, isDisputed, before: fact && (await readNotes(context, ledger, [fact]))[0] };
  });
  const { body, title = before?.title, metadata = before?.metadata ?? {} } = draft;
  const payload = {
    key,
    body,
    ...(title ? { title } : {}),
    ...(Object.keys(metadata).length > 0 ? { metadata } : {}),
    ...(draft.private !== undefined && { private: draft.private }),
  };
  const event = withFileHashes(context.services, {
    type: NOTE_EVENT,
    actor: draft.actor ?? 'user',
    payload,
  });
  // Saying the same again about a file that has changed is what clears "may be stale".
  const [earlier] = fact ? await context.log.get([{ seq: fact.seq }]) : [];
  const hasSameFiles = isDeepStrictEqual(earlier?.payload.file_hashes, event.payload.file_hashes);
  // Compared as it would be stored, with its secrets masked.
  const stored = noteIn(prepareDraft(event)) as NoteContent;
  const named = { namespace: context.id, key };
  if (
    before &&
    !isDisputed &&
    draft.private === undefined &&
    hasSameFiles &&
    isDeepStrictEqual({ ...before, ...stored, key: before.key }, before)
  )
    return { status: 'unchanged', ...named, citation: before.citation };
  const { citation, masked, warnings } = await append(context, event);
  return { status: fact ? 'updated' : 'added', ...named, citation, masked, warnings };
}

/** Closes a note. Its versions stay in the log, and in answers as of an earlier time. */
export async function removeNote(
  context: SessionContext,
  key: string,
  actor = 'user',
): Promise<NoteWritten> {
  const stored = checkKey(key);
  const versions = await context.read((ledger) => {
    const fact = currentVersion(ledger, stored);
    const rivals = fact ? rivalsOf(ledger, fact.seq, presentOf(ledger)) : [];
    return fact
      ? withoutTwins([fact, ...rivals.filter(({ entity }) => entity.id === fact.entity.id)])
      : [];
  });
  let citation: string | undefined;
  for (const fact of versions)
    ({ citation } = await invalidate(context, { citation: fact.citation, actor }));
  if (!citation) throw noSuchNote(context, stored);
  return { status: 'removed', namespace: context.id, key: stored, citation };
}
