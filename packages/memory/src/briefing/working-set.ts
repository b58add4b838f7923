import type { Item } from '@zaxy/checkout';
import type { EventLog } from '@zaxy/eventloom';
import { extract, holdsAt, type Fact, type Ledger } from '@zaxy/projection';
import { PassageTable } from '@zaxy/retrieval';

/** How many of each entity type to take, most important first. */
export type Quotas = readonly (readonly [type: string, count: number])[];

export const CHECKOUT_QUOTAS: Quotas = [
  ['rule', 8],
  ['context_policy', 2],
  ['preference', 4],
  ['goal', 2],
  ['task', 3],
  ['decision', 3],
];
export const BOOTSTRAP_QUOTAS: Quotas = [
  ['rule', 100],
  ['context_policy', 5],
  ['preference', 20],
  ['handoff', 1],
  ['goal', 5],
  ['task', 10],
  ['decision', 10],
];

/** Standing rules are always found; of other types, only so many retired versions are passed over. */
const MAX_PASSED_OVER = 200;

function newestHolding(ledger: Ledger, type: string, count: number, at: number): Fact[] {
  const found: Fact[] = [];
  let passedOver = 0;
  for (const fact of ledger.factsOfType(type)) {
    if (ledger.untrusted(fact.seq)) continue;
    if (holdsAt(fact, at)) found.push(fact);
    else if (type !== 'rule' && fact.validFrom <= at) passedOver++;
    if (found.length >= count || passedOver >= MAX_PASSED_OVER) break;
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

/** What an agent should know whatever it asks: rules, preferences, goals, open tasks, decisions. */
export function readWorkingSet(
  log: EventLog,
  ledger: Ledger,
  at: number,
  quotas: Quotas,
): Promise<Item[]> {
  return readItems(
    log,
    ledger,
    quotas.flatMap(([type, count]) => newestHolding(ledger, type, count, at)),
  );
}
