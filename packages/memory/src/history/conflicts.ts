import { formatTime } from '@zaxy/eventloom';
import { conflictsAt, withoutTwins } from '@zaxy/projection/internal';
import type { Viewpoint } from '../base/disputes.js';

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

/** Newest first. */
export function listConflicts({ ledger, at, ownName }: Viewpoint): Conflict[] {
  return conflictsAt(ledger, at).map((facts) => ({
    versions: withoutTwins(facts).map(({ seq, citation, entity, summary, validFrom }) => ({
      citation,
      author: ledger.entry(seq)?.author ?? ownName(),
      entity_type: entity.type,
      entity_name: entity.name,
      summary,
      valid_from: formatTime(validFrom),
    })),
  }));
}
