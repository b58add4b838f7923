import { holdsAt, kindOf, RULES, type Fact, type Ledger } from '@zaxy/projection';
import { fold } from '@zaxy/text';
import { checkCount, checkQuery, MAX_LIMIT } from '../base/arguments.js';
import { presentOf } from '../base/present.js';
import type { SessionContext } from '../context/context.js';
import { eventsAt } from '../history/entry.js';
import { staleMarks } from '../history/file-hashes.js';
import { shortName, toVersion, type GraphVersion } from './versions.js';

export interface RecentFactsOptions {
  /** Only facts whose name or summary holds each of these words. */
  text?: string;
  /** Default: 20. */
  limit?: number;
}

export interface RecentFact extends GraphVersion {
  entity_id: string;
  entity_name: string;
  entity_type: string;
  current: boolean;
  /** Whether a file that it is about has since changed or gone. */
  may_be_stale: boolean;
}

const STATED = Object.values(RULES)
  .map(({ entityType }) => entityType)
  .filter((type) => kindOf(type) === 'knowledge');
const SHELVES = [...new Set([...STATED, 'completed_task', 'event'])];

/** The newest matching version of each entity, as far as `limit` of them. */
function newestOf(facts: Iterable<Fact>, words: string[], limit: number): Fact[] {
  const newest = new Map<string, Fact>();
  for (const fact of facts) {
    if (newest.has(fact.entity.id)) continue;
    const text = fold(`${fact.entity.name} ${fact.summary}`);
    if (words.every((word) => text.includes(word))) newest.set(fact.entity.id, fact);
    if (newest.size === limit) break;
  }
  return [...newest.values()];
}

function describe(fact: Fact, ledger: Ledger, isStale: boolean): RecentFact {
  return {
    entity_id: fact.entity.id,
    entity_name: shortName(fact.entity.name),
    entity_type: fact.entity.type,
    current: holdsAt(fact, presentOf(ledger)),
    may_be_stale: isStale,
    ...toVersion(fact, ledger),
  };
}

/** The entities most lately stated on purpose, retired ones too, newest first. */
export async function recentFacts(
  context: SessionContext,
  { text, limit = 20 }: RecentFactsOptions = {},
): Promise<{ facts: RecentFact[] }> {
  checkCount(limit, 'limit', MAX_LIMIT);
  const words = text?.trim() ? fold(checkQuery(text)).split(/\s+/) : [];
  return context.read(async (ledger) => {
    const found = SHELVES.flatMap((shelf) => newestOf(ledger.factsOfType(shelf), words, limit));
    found.sort((a, b) => b.seq - a.seq);
    const facts = newestOf(found, [], limit);
    const marksOf = staleMarks(context.services);
    const events = await eventsAt(
      context,
      ledger,
      facts.map(({ seq }) => seq),
    );
    const stale = events.filter((event) => marksOf({ event }).length > 0).map(({ seq }) => seq);
    return { facts: facts.map((fact) => describe(fact, ledger, stale.includes(fact.seq))) };
  });
}
