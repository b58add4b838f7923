import { formatTime } from '@zaxy/eventloom';
import type { Fact, Ledger } from '@zaxy/projection';
import { conflictsAt, originOf } from '@zaxy/projection/internal';
import type { SessionContext } from '../context/context.js';
import { eventsAt } from './entry.js';

/** Facts that replicas stated without knowing of each other. All hold until someone supersedes them. */
export interface Conflict {
  versions: {
    citation: string;
    author: string;
    entity_type: string;
    entity_name: string;
    summary: string;
    valid_from: string;
  }[];
}

export async function toConflict(
  context: SessionContext,
  ledger: Ledger,
  facts: readonly Fact[],
): Promise<Conflict> {
  const events = await eventsAt(
    context,
    ledger,
    facts.map(({ seq }) => seq),
  );
  const authors = new Map(events.map((event) => [event.seq, originOf(event)?.author]));
  return {
    versions: facts.map(({ seq, citation, entity, summary, validFrom }) => ({
      citation,
      author: authors.get(seq) ?? context.trust.author(),
      entity_type: entity.type,
      entity_name: entity.name,
      summary,
      valid_from: formatTime(validFrom),
    })),
  };
}

/** Newest first. */
export async function listConflicts(
  context: SessionContext,
  ledger: Ledger,
  at: number,
): Promise<Conflict[]> {
  const conflicts: Conflict[] = [];
  for (const facts of conflictsAt(ledger, at))
    conflicts.push(await toConflict(context, ledger, facts));
  return conflicts;
}
