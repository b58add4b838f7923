import type { GraphEdge, Neighbourhood } from '@zaxy/memory';
import { spaced } from '../format.js';

/** One line of the drawing. */
export interface Link {
  key: string;
  label: string;
  /** Each time that the same relation was stated. */
  versions: [GraphEdge, ...GraphEdge[]];
  /** Shared by many alike lines on one side of a node. */
  fan?: string;
  /** Whether it runs against the flow of the drawing. */
  isTurned?: boolean;
}

const LABEL_LENGTH = 22;
const MIN_FAN = 5;

/** Puts every other leaf of a busy node on its far side, which halves the drawing's length. */
function spreadFans(links: Link[]): void {
  const endsOf = ({ versions: [{ source, target }] }: Link): string[] => [source, target];
  const ends = links.flatMap(endsOf);
  const isLeaf = (id: string): boolean => ends.indexOf(id) === ends.lastIndexOf(id);
  const fans = new Map<string, Link[]>();
  for (const link of links.filter((each) => endsOf(each).some(isLeaf))) {
    const name = `${endsOf(link)
      .map((id) => (isLeaf(id) ? 'leaf' : id))
      .join()} ${link.label}`;
    fans.set(name, [...(fans.get(name) ?? []), link]);
  }
  for (const [name, members] of fans) {
    if (members.length < MIN_FAN) continue;
    for (const [index, link] of members.entries()) {
      link.isTurned = index % 2 === 0;
      link.fan = `${name} ${index % 2}`;
    }
  }
}

export function linksOf(edges: readonly GraphEdge[]): Link[] {
  const byKey = new Map<string, Link>();
  for (const edge of edges) {
    const key = [edge.source, edge.type, edge.target].join(' ');
    const label = spaced(edge.type).slice(0, LABEL_LENGTH) + (edge.inference ? ' (inferred)' : '');
    byKey.set(key, { key, label, versions: [edge, ...(byKey.get(key)?.versions ?? [])] });
  }
  const links = [...byKey.values()];
  spreadFans(links);
  return links;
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
