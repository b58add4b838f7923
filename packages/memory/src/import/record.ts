import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import {
  ensureLogFolder,
  lockFile,
  maskSecrets,
  type EventDraft,
  type LogEvent,
} from '@zaxy/eventloom';
import type { Ledger } from '@zaxy/projection';
import type { SessionContext } from '../context.js';

const LOCK_TIMEOUT_MS = 600_000;

/** How an erased chunk is known, so that its document's same revision does not bring it back. */
export function chunkRecordId({ type, payload }: Omit<EventDraft, 'actor'>): string | undefined {
  const { path, sha256, start_line: line } = payload;
  if (type !== 'document.indexed' || typeof path !== 'string') return undefined;
  return JSON.stringify(['chunk', maskSecrets(path), sha256, line]);
}

function unrecorded(drafts: readonly EventDraft[], ledger: Ledger): EventDraft[] {
  const seen = new Set<string>();
  return drafts.filter(({ type, payload }) => {
    const { record_id: id, path, sha256 } = payload;
    if (type === 'document.indexed' && typeof path === 'string')
      return (
        ledger.documentRevision(path) !== sha256 &&
        !ledger.hasImported(chunkRecordId({ type, payload }) ?? '')
      );
    if (typeof id !== 'string') return true;
    const isNew = !seen.has(id) && !ledger.hasImported(maskSecrets(id));
    seen.add(id);
    return isNew;
  });
}

/**
 * Appends the drafts whose records the log does not have yet. A document's chunks must come in
 * one call. The lock keeps two importers from both finding a record new.
 */
export async function recordOnce(
  context: SessionContext,
  drafts: readonly EventDraft[],
): Promise<LogEvent[]> {
  if (drafts.length === 0) return [];
  ensureLogFolder(context.services.settings.eventloomPath);
  mkdirSync(context.indexPath, { recursive: true, mode: 0o700 });
  const lock = await lockFile(join(context.indexPath, 'import.lock'), 'exclusive', LOCK_TIMEOUT_MS);
  try {
    return await context.write(await context.read((ledger) => unrecorded(drafts, ledger)));
  } finally {
    lock.release();
  }
}
