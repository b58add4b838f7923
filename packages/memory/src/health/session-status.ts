import { knownDamage } from '@zaxy/segments';
import type { SessionContext } from '../context/context.js';

export interface SessionStatus {
  session_id: string;
  path: string;
  session_exists: boolean;
  event_count: number;
  latest_seq: number;
  latest_hash: string | null;
  /** Whether the links and the newest seal hold. `verify` checks every seal. */
  integrity_ok: boolean;
}

export function sessionStatus(context: SessionContext): Promise<SessionStatus> {
  return context.read(async (ledger) => {
    const { cursor } = ledger.map;
    const [head] = cursor ? await context.log.get([cursor]) : [];
    return {
      session_id: context.id,
      path: context.log.location,
      session_exists: cursor !== undefined,
      event_count: ledger.upTo,
      latest_seq: ledger.upTo,
      latest_hash: cursor?.hash ?? null,
      integrity_ok: knownDamage(ledger.map).length === 0 && (!head || ledger.isIntact(head)),
    };
  });
}
