import { knownDamage } from '@zaxy/segments';
import type { SessionContext } from '../context/context.js';
import { conflictedCopies } from '../history/copies.js';

export interface SessionStatus {
  session_id: string;
  path: string;
  session_exists: boolean;
  event_count: number;
  latest_seq: number;
  latest_hash: string | null;
  /** Whether the links and the newest seal hold. `verify` checks every seal. */
  integrity_ok: boolean;
  /** Whether the log holds two histories, or one lies beside it. `zaxy repair` rejoins them. */
  forked: boolean;
}

export function sessionStatus(context: SessionContext): Promise<SessionStatus> {
  return context.read(async (ledger) => {
    const { cursor } = ledger.map;
    const [head] = cursor ? await context.log.get([cursor]) : [];
    const damage = knownDamage(ledger.map);
    const forked =
      damage.some((each) => each.forked) || (await conflictedCopies(context)).length > 0;
    return {
      session_id: context.id,
      path: context.log.location,
      session_exists: cursor !== undefined,
      event_count: ledger.upTo,
      latest_seq: ledger.upTo,
      latest_hash: cursor?.hash ?? null,
      integrity_ok: !forked && damage.length === 0 && (!head || ledger.isIntact(head)),
      forked,
    };
  });
}
