import { holdsAt, Ledger, type Fact } from '@zaxy/projection';
import { Clone } from '@zaxy/workspace';
import { presentOf } from '../base/present.js';
import type { SessionContext } from '../context/context.js';
import { toReference, type FactReference } from './fact-reference.js';

export interface Adoption {
  /** The file in `ZAXY_HOME` that records it. Null in a dry run, and outside git. */
  path: string | null;
  /** The rules and preferences that it makes the user's. */
  gained: FactReference[];
  /** The user's own that the clone's events retire. */
  retired: FactReference[];
}

function standing(ledger: Ledger): Fact[] {
  const present = presentOf(ledger);
  return ['rule', 'context_policy', 'preference']
    .flatMap((type) => [...ledger.factsOfType(type)])
    .filter((fact) => holdsAt(fact, present) && !ledger.untrusted(fact.seq));
}

function lacking(facts: readonly Fact[], others: readonly Fact[]): FactReference[] {
  const summaries = new Set(others.map(({ summary }) => summary));
  return facts.filter(({ summary }) => !summaries.has(summary)).map(toReference);
}

/** Takes all that git has brought to the memory folder, and will bring, as the user's own. */
export async function adopt(context: SessionContext, dryRun: boolean): Promise<Adoption> {
  const changes = await context.read((ledger) => {
    const [before, after] = [standing(ledger), standing(new Ledger(ledger.map, context.id))];
    return { gained: lacking(after, before), retired: lacking(before, after) };
  });
  const path = dryRun ? undefined : Clone.of(context.services.settings)?.adopt();
  return { path: path ?? null, ...changes };
}
