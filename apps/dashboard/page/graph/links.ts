import type { GraphEdge, Neighbourhood } from '@zaxy/memory';
import { verbOf } from './words.js';

/** One line of the drawing. */
export interface Link {
  key: string;
  label: string;
  /** Each time that the same relation was stated. */
  versions: [GraphEdge, ...GraphEdge[]];
}

const LABEL_LENGTH = 22;

export function linksOf(edges: readonly GraphEdge[]): Link[] {
  const byKey = new Map<string, Link>();
  for (const edge of edges) {
    const key = [edge.source, edge.type, edge.target].join(' ');
    const label = verbOf(edge.type).slice(0, LABEL_LENGTH) + (edge.inference ? ' (inferred)' : '');
    if (!byKey.get(key)?.versions.push(edge)) byKey.set(key, { key, label, versions: [edge] });
  }
  return [...byKey.values()];
}

/**
 * An actor is tied to all that it stated, and its lines cross everything. They are drawn only when
 * it is the centre, or when there is little else. An event always names its actor.
 */
export function withoutAuthors(graph: Neighbourhood): Neighbourhood {
  const actors = graph.nodes
    .filter((node) => node.entity_type === 'actor' && node.entity_id !== graph.centre)
    .map((node) => node.entity_id);
  const edges = graph.edges.filter(({ source }) => !actors.includes(source));
  const nodes = graph.nodes.filter(
    ({ entity_id: id }) => !actors.includes(id) || edges.some(({ target }) => target === id),
  );
  return edges.length < 3 ? graph : { ...graph, nodes, edges };
}
