import { formatCitation, invalidRequest, parseCitation, type LogEvent } from '@zaxy/eventloom';
import { PRIVATE_EVENT, RECORDS } from '@zaxy/projection/internal';
import { ownIds, readChoices } from '@zaxy/sync';
import { presentOf } from '../base/present.js';
import type { SessionContext } from '../context/context.js';
import type { FactReference } from './fact-reference.js';
import { resolveTarget, type Target } from './target.js';

export interface Withheld {
  /** Of the event that records the mark. */
  citation: string;
  private: FactReference;
  /** If so, the next sync takes it back. */
  was_shared: boolean;
  warnings: string[];
}

/** Marks a fact, with its earlier and later versions, or a passage as private. No sync then carries it. */
export async function withhold(context: SessionContext, target: Target): Promise<Withheld> {
  const choices = readChoices(context.services.settings, context.id);
  const { endsAt, wasShared, ...fact } = await context.read(async (ledger) => {
    const found = await resolveTarget(context, ledger, target, [presentOf(ledger)]);
    const { seq } = parseCitation(found.citation);
    const isOwn = (each: number): boolean =>
      [undefined, choices && ownIds(choices)[0]].includes(ledger.replicaOf(each));
    if (!isOwn(seq))
      throw invalidRequest(
        `${found.citation} came from another replica, and this one never passes it on.`,
        'Its author can mark it private, in the clone where it was recorded.',
      );
    const entity = ledger.fact(seq)?.entity;
    const versions = entity ? ledger.history(entity.id).map((each) => each.seq) : [seq];
    const isShared = (each: number): boolean => RECORDS.has(ledger.map, each) && isOwn(each);
    return { ...found, wasShared: versions.some(isShared) };
  });
  const draft = { type: PRIVATE_EVENT, actor: 'user', payload: { citation: fact.citation } };
  const [event] = (await context.write([draft])) as [LogEvent];
  const hasSentAll = Object.values(choices?.remotes ?? {}).some(({ sends }) => sends === 'all');
  const warnings = hasSentAll
    ? [
        'Conversations that were sent with --all may repeat it. `zaxy memory forget --matching` erases those, and the fact too.',
      ]
    : [];
  return {
    citation: formatCitation(context.id, event),
    private: fact,
    was_shared: wasShared,
    warnings,
  };
}
