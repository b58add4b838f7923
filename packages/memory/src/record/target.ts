import {
  formatCitation,
  invalidRequest,
  shortCitation,
  tryParseCitation,
  ZaxyError,
} from '@zaxy/eventloom';
import { extract, nameKey, type Ledger } from '@zaxy/projection';
import type { SessionContext } from '../context/context.js';
import { resolveCitation } from '../history/resolve-citation.js';
import type { FactReference } from './fact-reference.js';

/** A fact or a passage: by its citation, or else by name. */
export interface Target {
  citation?: string;
  /** A citation serves here too. */
  entityName?: string;
  /** Needed only when entities of several types share the name. */
  entityType?: string;
}

export interface ResolvedTarget extends FactReference {
  /** When it stops holding, if that is known yet. */
  endsAt: number | undefined;
}

async function byCitation(
  context: SessionContext,
  ledger: Ledger,
  text: string,
): Promise<ResolvedTarget> {
  const event = await resolveCitation(context, text);
  const { fact, passage, validTo } = ledger.lifetime(event);
  if (!fact && !passage && extract(event).relations.length === 0) {
    throw new ZaxyError(
      'not_found',
      `${text} is a ${event.type} event, which contains no fact, passage or relation.`,
      {
        remediation: 'Use a citation from a checkout.',
      },
    );
  }
  return {
    entity_name: fact?.entity.name ?? shortCitation(event),
    entity_type: fact?.entity.type ?? 'transcript_turn',
    citation: formatCitation(context.id, event),
    endsAt: validTo ?? undefined,
  };
}

/** By name, the version that holds at the first of `times` at which one does. */
export async function resolveTarget(
  context: SessionContext,
  ledger: Ledger,
  target: Target,
  times: number[],
): Promise<ResolvedTarget> {
  const { citation, entityName: name, entityType: type } = target;
  if (citation) return byCitation(context, ledger, citation);
  if (!name)
    throw invalidRequest('No memory was named.', 'Give a citation, or an entity name and type.');

  const holding = (time: number): ReturnType<Ledger['holdingByKey']> =>
    ledger.holdingByKey(nameKey(name), time).filter(({ entity }) => !type || entity.type === type);
  const named = times.map(holding).find((facts) => facts.length > 0) ?? [];
  const spelledAlike = named.filter(({ entity }) => entity.name === name);
  const [fact, ...others] = spelledAlike.length > 0 ? spelledAlike : named;
  // What two replicas stated alike is one fact, and ends as one.
  const other = others.find(
    (each) => each.entity.id !== fact?.entity.id || each.summary !== fact.summary,
  );
  if (fact && other) {
    throw invalidRequest(
      `Several current facts are named ${JSON.stringify(name.slice(0, 80))}: ${fact.citation} and ${other.citation}.`,
      'Give the citation of the one that you mean.',
    );
  }
  if (fact) {
    return {
      entity_name: fact.entity.name,
      entity_type: fact.entity.type,
      citation: fact.citation,
      endsAt: fact.validTo ?? undefined,
    };
  }
  if (tryParseCitation(name)) return byCitation(context, ledger, name);
  throw new ZaxyError(
    'not_found',
    `No current ${type ?? 'fact'} is named ${JSON.stringify(name.slice(0, 80))}.`,
    {
      remediation: 'Find it with a query, then give its citation or its exact name and type.',
    },
  );
}
