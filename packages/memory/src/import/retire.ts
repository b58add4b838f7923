import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathWithin } from '@zaxy/capture';
import { maskSecrets, sha256, systemCodeOf, type EventDraft } from '@zaxy/eventloom';
import type { ImportedDocument } from '@zaxy/projection/internal';
import { ancestors, isIgnoredFolder } from '@zaxy/workspace';
import type { SessionContext } from '../context/context.js';
import { sourceName, topsOf, type Listing, type PassedOver } from './files.js';
import { recordOnce } from './record.js';

export interface RetiredDocument {
  path: string;
  /** A file that was renamed or moved is `deleted` under its old path. */
  reason: 'deleted' | 'emptied' | PassedOver;
}

function isMissing(path: string): boolean {
  try {
    return !statSync(path, { throwIfNoEntry: false });
  } catch (error) {
    // What may not be looked at may well be there.
    if (systemCodeOf(error)) return false;
    throw error;
  }
}

/** Judges the documents that a listing does not offer for import. */
class Absence {
  private readonly ignoredFolders = new Map<string, boolean>();

  constructor(private readonly listing: Listing) {}

  /** Undefined when the document stands, or the listing cannot tell. `named` is what it came with. */
  reasonOf(path: string, named: string | undefined): RetiredDocument['reason'] | undefined {
    const { folders, unopened, passedOver, unreadable } = this.listing;
    for (const place of ancestors(path)) {
      if (unreadable.has(place)) return undefined;
      // A link may lead to a disk that is not mounted.
      if (unopened.has(place) && !folders.has(place)) return undefined;
      const reason = passedOver.get(place);
      if (reason === 'side_file') return reason;
      if (reason && isMissing(path)) return 'deleted';
      if (reason) return named && this.wasMeant(named, place) ? undefined : reason;
      if (folders.has(place)) return 'deleted';
    }
    return undefined;
  }

  /** Whether the user named it although it would be passed over. */
  private wasMeant(named: string, passedOver: string): boolean {
    if (pathWithin(passedOver, named) !== undefined) return true;
    if (!this.listing.folders.has(named)) return false;
    const isIgnored = this.ignoredFolders.get(named) ?? isIgnoredFolder(named);
    this.ignoredFolders.set(named, isIgnored);
    return isIgnored;
  }
}

/** An empty revision retires the one before it, and gives way to the next. */
function emptyRevision(path: string): EventDraft {
  const chunk = { start_line: 1, end_line: 1, content: '', sha256: sha256('') };
  return {
    type: 'document.indexed',
    actor: 'zaxy',
    payload: { source: 'document', path, ...chunk },
  };
}

/** Retires the documents that earlier imports took from the listed folders, and this one does not. */
export async function retireAbsent(
  context: SessionContext,
  listing: Listing,
  documents: readonly ImportedDocument[],
): Promise<RetiredDocument[]> {
  const tops = topsOf(context.services.settings);
  // By their names as the ledger has them.
  const found = new Map(
    listing.files.map((file) => [maskSecrets(sourceName(tops, file.path)).trim(), file]),
  );
  const absence = new Absence(listing);
  const absent = documents.flatMap(
    ({ path: name, named }): (RetiredDocument & { name: string }) | [] => {
      const file = found.get(name);
      if (file) return file.isIgnored ? { name, path: file.path, reason: 'ignored' } : [];
      for (const top of tops) {
        const path = resolve(top, name);
        const reason = absence.reasonOf(path, named === null ? undefined : resolve(top, named));
        if (reason) return { name, path, reason };
      }
      return [];
    },
  );
  await recordOnce(
    context,
    absent.map(({ name }) => emptyRevision(name)),
  );
  return absent.map(({ path, reason }) => ({ path, reason }));
}
