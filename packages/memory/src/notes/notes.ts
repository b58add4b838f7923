import type { SessionContext } from '../context/context.js';
import { questionAttributes, tracedCall } from '../context/tracing.js';
import { currentNotes, getNote, listNotes, type Note, type NoteList } from './read.js';
import type { NoteSearch, NoteSearchOptions } from './search.js';
import { addNote, removeNote, type NoteDraft, type NoteWritten } from './write.js';

/** A session's keyed notes. Get them from `Session.notes`. */
export class Notes {
  constructor(private readonly context: SessionContext) {}

  /** Supersedes the key's current version, unless that says the same. */
  add(draft: NoteDraft): Promise<NoteWritten> {
    return tracedCall(
      this.context,
      'memory_add',
      () => addNote(this.context, draft),
      (written) => ({ outcome: written?.status }),
    );
  }

  /** Throws `not_found` unless the key has a current version. */
  get(key: string): Promise<Note> {
    return getNote(this.context, key);
  }

  /** Default: the latest 50. */
  list(limit?: number): Promise<NoteList> {
    return listNotes(this.context, limit);
  }

  count(): Promise<number> {
    return this.context.read((ledger) => currentNotes(ledger).length);
  }

  async search(query: string, options?: NoteSearchOptions): Promise<NoteSearch> {
    const { searchNotes } = await import('./search.js');
    return tracedCall(
      this.context,
      'memory_search',
      () => searchNotes(this.context, query, options),
      (found) => ({ ...questionAttributes(query), results: found?.results.length }),
    );
  }

  remove(key: string, actor?: string): Promise<NoteWritten> {
    return removeNote(this.context, key, actor);
  }
}
