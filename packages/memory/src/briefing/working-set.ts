import type { Item } from '@zaxy/checkout';
import type { EventLog } from '@zaxy/eventloom';
import { extract, holdsAt, type Fact, type Ledger } from '@zaxy/projection';
import { withoutTwins } from '@zaxy/projection/internal';
import { PassageTable } from '@zaxy/retrieval';
import { withRivals, type Viewpoint } from '../base/disputes.js';

const MAX_RULES = 8;
/** How many of each other entity type to take, most important first. */
const QUOTAS: readonly (readonly [type: string, count: number])[] = [
  ['context_policy', 2],
  ['preference', 4],
  ['goal', 2],
  ['task', 3],
  ['decision', 3],
];

/** A checkout must be quick, so past this many retired versions it leaves the rest to the briefing. */
const MAX_PASSED_OVER = 200;

/** The newest `count` facts of a type that hold, and may instruct. */
export function holdingFacts(
  ledger: Ledger,
  type: string,
  at: number,
  count: number,
  mostPassedOver = Infinity,
): Fact[] {
  const found: Fact[] = [];
  let passedOver = 0;
  for (const fact of ledger.factsOfType(type)) {
    if (ledger.untrusted(fact.seq) || ledger.entry(fact.seq)?.isOthers) continue;
    if (holdsAt(fact, at)) found.push(fact);
    else if (fact.validFrom <= at) passedOver++;
    if (found.length >= count || passedOver >= mostPassedOver) break;
  }
  return found;
}

/** The facts as items of a prompt, less any whose event fails its seal. */
export async function readItems(
  log: EventLog,
  ledger: Ledger,
  facts: readonly Fact[],
): Promise<Item[]> {
  const table = PassageTable.of(ledger);
  const events = await log.get(facts.map(({ seq }) => table.locate(seq)));
  return facts.flatMap((fact, index) => {
    const event = events[index];
    const passage = event && ledger.isIntact(event) ? extract(event).passage : undefined;
    return event && passage
      ? { event, passage, fact, validFrom: fact.validFrom, validTo: fact.validTo }
      : [];
  });
}

/** The same, each with the facts that are in conflict with it. */
export async function readWithRivals(
  log: EventLog,
  viewpoint: Viewpoint,
  facts: readonly Fact[],
): Promise<Item[]> {
  const read = (some: readonly Fact[]): Promise<Item[]> => readItems(log, viewpoint.ledger, some);
  return withRivals(viewpoint, await read(facts), read);
}

/** What an agent should know whatever it asks: the newest rules, preferences, goals, tasks and decisions. */
export async function readWorkingSet(
  log: EventLog,
  viewpoint: Viewpoint,
): Promise<{ workingSet: Item[]; ruleCount: number }> {
  const { ledger, at } = viewpoint;
  const rules = withoutTwins(holdingFacts(ledger, 'rule', at, Infinity));
  const others = QUOTAS.flatMap(([type, count]) =>
    holdingFacts(ledger, type, at, count, MAX_PASSED_OVER),
  );
  const workingSet = await readWithRivals(log, viewpoint, [
    ...rules.slice(0, MAX_RULES),
    ...others,
  ]);
  return { workingSet, ruleCount: rules.length };
}
