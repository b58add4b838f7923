import { maskSecrets, type EventDraft, type LogEvent } from '@zaxy/eventloom';
import { recordKey, type Ledger } from '@zaxy/projection';
import type { SessionContext } from '../context.js';
import { lockRecording } from './lock.js';
import { pairWithHooks } from './pairing.js';
import { pairingDraft } from './turns.js';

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
 * Appends the drafts whose records the log does not have yet, and returns their events. A
 * document's chunks must come in one call.
 */
export async function recordOnce(
  context: SessionContext,
  drafts: readonly EventDraft[],
): Promise<LogEvent[]> {
  if (drafts.length === 0) return [];
  const lock = await lockRecording(context.services.settings, context.id, LOCK_TIMEOUT_MS);
  try {
    const { unknown, pairs } = await context.read(async (ledger) => {
      const found = unrecorded(drafts, ledger);
      return { unknown: found, pairs: await pairWithHooks(found, ledger, context.log) };
    });
    const fresh = unknown.filter((draft) => !pairs.has(draft));
    const keys = [...pairs.keys()].map(({ payload }) =>
      recordKey(maskSecrets(String(payload.record_id))),
    );
    const pairing = pairs.size > 0 ? [pairingDraft([...pairs.values()], keys)] : [];
    return (await context.write([...fresh, ...pairing])).slice(0, fresh.length);
  } finally {
    lock.release();
  }
}
