import type { Item } from '@zaxy/checkout';
import { withoutTwins } from '@zaxy/projection/internal';
import { QUESTIONS, rulesPart } from './fact-parts.js';
import type { Part } from './layout.js';
import { sourceOf, type Source } from './source.js';
import { holdingFacts, readWithRivals } from './working-set.js';

const TITLE =
  "Personal Rules, for Every Project (where they differ, this project's rules go first)";
const ORDER_TYPES = ['rule', 'context_policy', 'preference'];
/** However many there are, they leave room for the project's own work. */
const BUDGET_SHARE = 0.5;
const MAX_STANDING = 8;

export async function personalRulesPart({ personal }: Source, budget: number): Promise<Part> {
  const part = await personal.read((context, ledger) =>
    rulesPart(sourceOf(context, ledger), budget * BUDGET_SHARE),
  );
  if (part?.hasBrokenSeal) personal.noteFault();
  return { lines: [], question: QUESTIONS.rules, assured: 0, ...part, title: TITLE };
}

export interface StandingOrders {
  items: Item[];
  /** How many hold. */
  count: number;
}

/** The newest of personal memory's own rules and preferences, for a checkout. */
export async function standingOrders(source: Source, asOf?: number): Promise<StandingOrders> {
  const { ledger, at } = source.reader;
  const facts = withoutTwins(
    ORDER_TYPES.flatMap((type) => holdingFacts(ledger, type, asOf ?? at, Infinity)),
  );
  const items = await readWithRivals(
    source.log,
    { ...source.viewpoint, at: asOf ?? at },
    facts.slice(0, MAX_STANDING),
  );
  return { items: items.map((item) => ({ ...item, ...source.place })), count: facts.length };
}

/** The same, as a project sees them. */
export async function personalOrders({ personal }: Source, asOf?: number): Promise<StandingOrders> {
  const orders = await personal.read((context, ledger) =>
    standingOrders(sourceOf(context, ledger), asOf),
  );
  if (orders && orders.items.length < Math.min(orders.count, MAX_STANDING)) personal.noteFault();
  return orders ?? { items: [], count: 0 };
}
