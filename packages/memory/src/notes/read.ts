import { formatTime, invalidRequest, shortCitation, ZaxyError } from '@zaxy/eventloom';
import type { LogEvent } from '@zaxy/eventloom';
import {
  holdsAt,
  toEntity,
  type Fact,
  type Ledger,
  type Untrusted,
  type MaybeReceived,
} from '@zaxy/projection';
import { originMark, rivalsOf, withoutTwins } from '@zaxy/projection/internal';
import { PassageTable } from '@zaxy/retrieval';
import { clip, singleLine } from '@zaxy/text';
import { checkCount } from '../base/arguments.js';
import { NOTE_TYPE, noteIn, type NoteContent } from '../base/note-content.js';
import { presentOf } from '../base/present.js';
import { untrustedMark, type MaybeUntrusted } from '../base/untrusted.js';
import type { SessionContext } from '../context/context.js';

export interface Note extends NoteContent, MaybeUntrusted, MaybeReceived {
  namespace: string;
  updated_at: string;
  citation: string;
  /** From `get`: other replicas' versions, which hold beside this one until the note is added again. */
  conflicts_with?: Note[];
}

export interface ListedNote extends Omit<
  Note,
  'body' | 'metadata' | 'namespace' | 'conflicts_with'
> {
  snippet: string;
}

export interface NoteList {
  namespace: string;
  /** Of all current notes, whatever the limit. */
  total: number;
  /** The latest first. */
  notes: ListedNote[];
  warnings: string[];
}

const MAX_KEY_LENGTH = 256;
const MAX_LISTED = 10_000;
const SNIPPET_CHARACTERS = 120;

/** The key as it is stored: without space around it, and in one Unicode form. */
export function checkKey(key: string): string {
  const stored = typeof key === 'string' ? key.trim().normalize() : '';
  if (stored && stored.length <= MAX_KEY_LENGTH && !/[\p{Cc}\p{Cs}]/u.test(stored)) return stored;
  throw invalidRequest(
    `A note's key must be one line of 1 to ${MAX_KEY_LENGTH} characters.`,
    'Use a short name, such as deploy/staging.',
  );
}

export function currentVersion(ledger: Ledger, key: string): Fact | undefined {
  return ledger.holding(toEntity({ type: NOTE_TYPE, name: key }), presentOf(ledger));
}

export function toNote(
  namespace: string,
  fact: Fact,
  event: LogEvent,
  untrusted: Untrusted | undefined,
): Note | undefined {
  const content = noteIn(event);
  const updated_at = formatTime(fact.validFrom);
  return (
    content && {
      namespace,
      ...content,
      updated_at,
      citation: fact.citation,
      ...(untrusted && { untrusted }),
      ...originMark(event),
    }
  );
}

/** A note whose event fails its seal is left out, with a notice. */
export async function readNotes(
  context: SessionContext,
  ledger: Ledger,
  facts: readonly Fact[],
): Promise<Note[]> {
  const table = PassageTable.of(ledger);
  const events = await context.log.get(facts.map(({ seq }) => table.locate(seq)));
  return facts.flatMap((fact, at) => {
    const event = events[at];
    if (event && ledger.isIntact(event))
      return toNote(context.id, fact, event, untrustedMark(ledger, fact.seq).untrusted) ?? [];
    const name = event ? shortCitation(event) : `e${fact.seq}`;
    context.notice(`${name} does not match its hash and was left out. Run \`zaxy verify\`.`);
    return [];
  });
}

export function noSuchNote(context: SessionContext, key: string): ZaxyError {
  return new ZaxyError('not_found', `${context.id} has no note ${JSON.stringify(key)}.`, {
    remediation: 'Keys are case-sensitive. List the notes, or search them.',
  });
}

export function getNote(context: SessionContext, key: string): Promise<Note> {
  const stored = checkKey(key);
  return context.read(async (ledger) => {
    const fact = currentVersion(ledger, stored);
    if (!fact) throw noSuchNote(context, stored);
    const [note] = await readNotes(context, ledger, [fact]);
    const rivals = await readNotes(context, ledger, rivalsOf(ledger, fact.seq, presentOf(ledger)));
    if (note) return { ...note, ...(rivals.length > 0 && { conflicts_with: rivals }) };
    throw new ZaxyError(
      'log_damaged',
      `The note's event, ${fact.citation}, does not match its hash.`,
      {
        remediation: 'Run `zaxy verify`, or add the note again.',
      },
    );
  });
}

export function currentNotes(ledger: Ledger): Fact[] {
  const present = presentOf(ledger);
  return withoutTwins([...ledger.factsOfType(NOTE_TYPE)].filter((fact) => holdsAt(fact, present)));
}

export async function listNotes(context: SessionContext, limit = 50): Promise<NoteList> {
  checkCount(limit, 'limit', MAX_LISTED);
  const list = await context.read(async (ledger) => {
    const facts = currentNotes(ledger);
    const notes = await readNotes(context, ledger, facts.slice(0, limit));
    return {
      total: facts.length,
      notes: notes.map(({ key, title, body, updated_at, citation, untrusted, origin }) => {
        const snippet = clip(singleLine(body), SNIPPET_CHARACTERS);
        return {
          key,
          title,
          snippet,
          updated_at,
          citation,
          ...(untrusted && { untrusted }),
          ...(origin && { origin }),
        };
      }),
    };
  });
  return { namespace: context.id, ...list, warnings: context.takeNotices() };
}
