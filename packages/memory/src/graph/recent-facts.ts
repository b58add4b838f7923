import { formatTime } from '@zaxy/eventloom';
import { holdsAt, kindOf, RULES, type Fact, type Ledger } from '@zaxy/projection';
import { fold } from '@zaxy/text';
import { checkCount, checkQuery, MAX_LIMIT } from '../base/arguments.js';
import { presentOf } from '../base/present.js';
import type { SessionContext } from '../context/context.js';
import { recentConversations, recentSubjects, type Selection, type Used } from './recent-work.js';
import { staleAmong } from './stale.js';
import { shortName, toVersion, type GraphVersion } from './versions.js';

export type RecentList = 'facts' | 'conversations' | 'files' | 'commands';

export interface RecentFactsOptions {
  /** Only facts whose name or summary holds each of these words. */
  text?: string;
  /** Default: 20. */
  limit?: number;
  /**
   * Goes through all of one kind, to give a `total` and to order by when things happened. `limit`
   * then has no ceiling. The `summary` of a conversation is what was asked.
   */
  list?: RecentList;
}

export interface RecentFact extends GraphVersion {
  entity_id: string;
  entity_name: string;
  entity_type: string;
  current: boolean;
  /** Whether a file that it is about has since changed or gone. */
  may_be_stale: boolean;
  /** The edits of a conversation or a file, or the runs of a command. */
  count?: number;
}

export interface RecentFacts {
  facts: RecentFact[];
  /** How many match, when a `list` was named. */
  total?: number;
}

const STATED = Object.values(RULES)
  .map(({ entityType }) => entityType)
  .filter((type) => kindOf(type) === 'knowledge');
const SHELVES = [...new Set([...STATED, 'completed_task', 'event'])];

/** The newest matching version of each entity, as far as `limit` of them. */
function newestOf(facts: Iterable<Fact>, { matches, limit }: Selection): Fact[] {
  const newest = new Map<string, Fact>();
  for (const fact of facts) {
    if (newest.has(fact.entity.id)) continue;
    if (matches?.(`${fact.entity.name} ${fact.summary}`) ?? true) newest.set(fact.entity.id, fact);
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

function describeUse({ entity, label, time, ...use }: Used): RecentFact {
  return {
    entity_id: entity.id,
    entity_name: shortName(entity.name),
    entity_type: entity.type,
    current: true,
    may_be_stale: false,
    ...use,
    valid_from: formatTime(time),
    valid_to: null,
    summary: shortName(label),
    end_reason: null,
  };
}

function statedFacts(ledger: Ledger, selection: Selection): Fact[] {
  const found = SHELVES.flatMap((shelf) => newestOf(ledger.factsOfType(shelf), selection));
  found.sort((a, b) => b.seq - a.seq);
  return newestOf(found, { ...selection, matches: undefined });
}

function matcherOf(text: string | undefined): Selection['matches'] {
  if (!text?.trim()) return undefined;
  const words = fold(checkQuery(text)).split(/\s+/);
  return (candidate) => {
    const folded = fold(candidate);
    return words.every((word) => folded.includes(word));
  };
}

/** The entities most lately stated on purpose, retired ones too, newest first. */
export async function recentFacts(
  context: SessionContext,
  { text, limit = 20, list }: RecentFactsOptions = {},
): Promise<RecentFacts> {
  checkCount(limit, 'limit', list ? Number.MAX_SAFE_INTEGER : MAX_LIMIT);
  const selection = { matches: matcherOf(text), limit };
  return context.read(async (ledger) => {
    const described = async (facts: Fact[]): Promise<RecentFact[]> => {
      const stale = await staleAmong(context, ledger, facts);
      return facts.map((fact) => describe(fact, ledger, stale.has(fact.seq)));
    };
    if (!list) return { facts: await described(statedFacts(ledger, selection)) };
    if (list === 'facts') {
      const all = statedFacts(ledger, { ...selection, limit: Infinity });
      all.sort((a, b) => b.validFrom - a.validFrom);
      return { facts: await described(all.slice(0, limit)), total: all.length };
    }
    const { used, total } = await {
      conversations: () => recentConversations(context, ledger, selection),
      files: () => recentSubjects(ledger, 'file', ['file_edit', ...SHELVES], selection),
      commands: () => recentSubjects(ledger, 'command', ['command_run'], selection),
    }[list]();
    return { facts: used.map(describeUse), total };
  });
}
