import {
  formatTime,
  invalidRequest,
  toZaxyError,
  ZaxyError,
  type ErrorBody,
} from '@zaxy/eventloom';
import { BuiltinStore, kindOf, scopeOf, toEntity } from '@zaxy/projection';
import type { Entity, Inference, Ledger, ProjectionStore } from '@zaxy/projection';
import { BUILTIN } from '@zaxy/workspace';
import { checkCount } from '../base/arguments.js';
import { presentOf } from '../base/present.js';
import type { SessionContext } from '../context/context.js';
import { resolveCitation } from '../history/resolve-citation.js';
import { Conversations } from './conversations.js';
import { explore, type Explored } from './explore.js';
import { staleAmong } from './stale.js';
import { shortName, toSpan, toVersion, type GraphVersion, type Span } from './versions.js';
import { exploreWork, isWork } from './work.js';

/** The event that asserted a fact, the `entity_id` of a node, a conversation's id or a file's path. */
export interface NeighbourhoodTarget {
  citation?: string;
  entityId?: string;
  conversation?: string;
  file?: string;
  /**
   * Around a conversation, a file or a command, gives all of its work, from the log. Each run or
   * edit is then an edge from its conversation, and not a node.
   */
  foldWork?: boolean;
  /** How many relations to follow from a fact. Default: as many as one drawing can show. */
  limit?: number;
  /** Leaves the backend alone, since an agent may be using it. */
  fromLog?: boolean;
}

export interface GraphNode {
  entity_id: string;
  entity_name: string;
  entity_type: string;
  /** Oldest first. Empty for what is only mentioned, such as a file or an actor. */
  versions: GraphVersion[];
  /** What to call it, where its name is an id. For a conversation, what was asked. */
  label?: string;
  /** When a conversation ended. */
  last_active?: string;
  /** Whether a file that its newest version is about has since changed or gone. */
  may_be_stale?: boolean;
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
  /** How many relations a higher `limit` would add, at least. */
  left_out: number;
  /** The time of the answer, by the clock that dates new facts. */
  present: string;
  backend: string;
  /** `log` with the built-in store, and when the backend failed or was not asked. */
  drawn_from: 'backend' | 'log';
  backend_error?: ErrorBody;
}

async function findCentre(
  context: SessionContext,
  ledger: Ledger,
  conversations: Conversations,
  target: NeighbourhoodTarget,
): Promise<Entity | undefined> {
  const { citation, conversation, file } = target;
  if (citation) {
    const { seq } = await resolveCitation(context, citation);
    return ledger.fact(seq)?.entity ?? ledger.relation(seq, 0)?.target;
  }
  const [type, name] = conversation ? ['conversation', conversation] : ['file', file];
  const entityId = target.entityId ?? (name && toEntity({ type, name }).id);
  if (!entityId) throw invalidRequest('No fact was named.', 'Give the citation of a fact.');
  const [relation] = ledger.relationsOf(entityId);
  const mentioned = [relation?.source, relation?.target].find((end) => end?.id === entityId);
  const known = mentioned ?? ledger.history(entityId)[0]?.entity;
  return known ?? (await conversations.all()).get(entityId)?.entity;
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

async function toNodes(
  context: SessionContext,
  ledger: Ledger,
  conversations: Conversations,
  { entities }: Explored,
): Promise<GraphNode[]> {
  const newest = entities.flatMap(({ versions }) => versions.slice(-1));
  const claims = newest.filter(({ entity }) => kindOf(entity.type) === 'knowledge');
  const stale = await staleAmong(context, ledger, claims);
  const nodes: GraphNode[] = [];
  for (const { entity, versions, label: given } of entities) {
    const isConversation = entity.type === 'conversation';
    const label = isConversation ? await conversations.titleOf(entity.id) : given;
    const span = isConversation && (await conversations.all()).get(entity.id)?.span;
    nodes.push({
      entity_id: entity.id,
      entity_name: shortName(entity.name),
      entity_type: entity.type,
      versions: versions.map((fact) => toVersion(fact, ledger)),
      ...(label && { label }),
      ...(span && { last_active: formatTime(span.end) }),
      ...(versions.some(({ seq }) => stale.has(seq)) && { may_be_stale: true }),
    });
  }
  return nodes;
}

function toEdges(explored: Explored, ledger: Ledger): GraphEdge[] {
  const edges = explored.relations.map((relation) => ({
    ...toSpan(relation),
    type: relation.type,
    source: relation.source.id,
    target: relation.target.id,
    inference: relation.inference,
  }));
  return [...successions(explored, ledger), ...edges];
}

/** A fact's surroundings over all of time: from the backend if it answers, else from the ledger. */
export async function neighbourhood(
  context: SessionContext,
  target: NeighbourhoodTarget,
): Promise<Neighbourhood> {
  const { citation, entityId, conversation, file, limit } = target;
  if (limit !== undefined) checkCount(limit, 'limit', Number.MAX_SAFE_INTEGER);
  return context.read(async (ledger) => {
    const conversations = new Conversations(context, ledger);
    const centre = await findCentre(context, ledger, conversations, target);
    const scope = await scopeOf(context.log);
    if (!centre || !scope) {
      const named = JSON.stringify((citation ?? entityId ?? conversation ?? file)?.slice(0, 80));
      throw new ZaxyError('not_found', `${named} is not a fact in the session ${context.id}.`, {
        remediation: 'Give the citation of a fact. Conversation turns are not in the graph.',
      });
    }
    const present = presentOf(ledger);
    const isFolded = target.foldWork && isWork(centre);
    const read = (store: ProjectionStore): Promise<Explored> =>
      isFolded
        ? exploreWork(ledger, conversations, centre)
        : explore(store, { ledger, scope, present }, centre, limit);

    const backend = await context.services.backend.name();
    let stored: Explored | undefined;
    let failure: ErrorBody | undefined;
    try {
      if (backend !== BUILTIN && !isFolded && !target.fromLog)
        stored = await context.projector.lend(read);
    } catch (error) {
      failure = toZaxyError(error).toJSON();
    }
    const explored = stored ?? (await read(BuiltinStore.over(ledger, scope)));
    return {
      session_id: context.id,
      centre: centre.id,
      nodes: await toNodes(context, ledger, conversations, explored),
      edges: toEdges(explored, ledger),
      truncated: explored.truncated,
      left_out: explored.leftOut,
      present: formatTime(present),
      backend,
      drawn_from: stored ? 'backend' : 'log',
      ...(failure && { backend_error: failure }),
    };
  });
}
