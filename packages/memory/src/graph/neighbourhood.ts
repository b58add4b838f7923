import { invalidRequest, toZaxyError, ZaxyError, type ErrorBody } from '@zaxy/eventloom';
import { BuiltinStore, scopeOf } from '@zaxy/projection';
import type { Entity, Inference, Ledger, ProjectionStore } from '@zaxy/projection';
import { BUILTIN } from '@zaxy/workspace';
import { presentOf } from '../base/present.js';
import type { SessionContext } from '../context/context.js';
import { resolveCitation } from '../history/resolve-citation.js';
import { explore, type Explored } from './explore.js';
import { shortName, toSpan, toVersion, type GraphVersion, type Span } from './versions.js';

/** The event that asserted a fact, or the `entity_id` of a node of an earlier answer. */
export interface NeighbourhoodTarget {
  citation?: string;
  entityId?: string;
}

export interface GraphNode {
  entity_id: string;
  entity_name: string;
  entity_type: string;
  /** Oldest first. Empty for what is only mentioned, such as a file or an actor. */
  versions: GraphVersion[];
}

export interface GraphEdge extends Span {
  /** `superseded_by` leads from a fact to another entity that replaced it. */
  type: string;
  source: string;
  target: string;
  inference: Inference | null;
}

export interface Neighbourhood {
  session_id: string;
  centre: string;
  nodes: GraphNode[];
  edges: GraphEdge[];
  /** Whether some of it was left out to keep it readable. */
  truncated: boolean;
  backend: string;
  /** `log` with the built-in store, and when the backend failed. */
  drawn_from: 'backend' | 'log';
  backend_error?: ErrorBody;
}

async function findCentre(
  context: SessionContext,
  ledger: Ledger,
  { citation, entityId }: NeighbourhoodTarget,
): Promise<Entity | undefined> {
  if (citation) {
    const { seq } = await resolveCitation(context, citation);
    return ledger.fact(seq)?.entity ?? ledger.relation(seq, 0)?.target;
  }
  if (!entityId) throw invalidRequest('No fact was named.', 'Give the citation of a fact.');
  const [relation] = ledger.relationsOf(entityId);
  const mentioned = [relation?.source, relation?.target].find((end) => end?.id === entityId);
  return mentioned ?? ledger.history(entityId)[0]?.entity;
}

function successions({ entities }: Explored, ledger: Ledger): GraphEdge[] {
  const drawn = new Set(entities.map(({ entity }) => entity.id));
  return entities
    .flatMap(({ versions }) => versions)
    .flatMap(({ entity: { id: source }, supersededBy, validTo }) => {
      const next = supersededBy === null ? undefined : ledger.fact(supersededBy);
      if (!next || next.entity.id === source || !drawn.has(next.entity.id)) return [];
      const span = toSpan({ ...next, validFrom: validTo ?? next.validFrom, validTo: null });
      return { ...span, type: 'superseded_by', source, target: next.entity.id, inference: null };
    });
}

function toGraph(explored: Explored, ledger: Ledger): Pick<Neighbourhood, 'nodes' | 'edges'> {
  const nodes = explored.entities.map(({ entity, versions }) => ({
    entity_id: entity.id,
    entity_name: shortName(entity.name),
    entity_type: entity.type,
    versions: versions.map((fact) => toVersion(fact, ledger)),
  }));
  const edges = explored.relations.map((relation) => ({
    ...toSpan(relation),
    type: relation.type,
    source: relation.source.id,
    target: relation.target.id,
    inference: relation.inference,
  }));
  return { nodes, edges: [...successions(explored, ledger), ...edges] };
}

/** A fact's surroundings over all of time: from the backend if it answers, else from the ledger. */
export function neighbourhood(
  context: SessionContext,
  target: NeighbourhoodTarget,
): Promise<Neighbourhood> {
  return context.read(async (ledger) => {
    const centre = await findCentre(context, ledger, target);
    const scope = await scopeOf(context.log);
    if (!centre || !scope) {
      const named = JSON.stringify((target.citation ?? target.entityId)?.slice(0, 80));
      throw new ZaxyError('not_found', `${named} is not a fact in the session ${context.id}.`, {
        remediation: 'Give the citation of a fact. Conversation turns are not in the graph.',
      });
    }
    const read = (store: ProjectionStore): Promise<Explored> =>
      explore(store, { ledger, scope, present: presentOf(ledger) }, centre);

    const backend = await context.services.backend.name();
    let stored: Explored | undefined;
    let failure: ErrorBody | undefined;
    try {
      if (backend !== BUILTIN) stored = await context.projector.lend(read);
    } catch (error) {
      failure = toZaxyError(error).toJSON();
    }
    const explored = stored ?? (await read(BuiltinStore.over(ledger, scope)));
    return {
      session_id: context.id,
      centre: centre.id,
      ...toGraph(explored, ledger),
      truncated: explored.truncated,
      backend,
      drawn_from: stored ? 'backend' : 'log',
      ...(failure && { backend_error: failure }),
    };
  });
}
