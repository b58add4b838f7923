import {
  Graph,
  layout,
  type EdgeLabel,
  type GraphLabel,
  type NodeLabel,
  type Point,
} from '@dagrejs/dagre';
import type { GraphEdge, GraphNode, Neighbourhood } from '@zaxy/memory';
import { spaced } from '../format.js';

export interface Box extends Point {
  width: number;
  height: number;
}

export interface Link {
  key: string;
  label: string;
  /** Each time that the same relation was stated. */
  versions: [GraphEdge, ...GraphEdge[]];
}

export interface Drawing {
  width: number;
  height: number;
  /** `x` and `y` are the middle. */
  cards: { node: GraphNode; box: Box }[];
  links: (Link & { path: string; labelAt: Point })[];
}

const CARD = { width: 208, height: 88 };
const LABEL_LENGTH = 22;

function sizeOf({ versions, entity_name: name }: GraphNode): { width: number; height: number } {
  if (versions.length > 0) return { ...CARD };
  return { width: Math.min(CARD.width, Math.max(84, 30 + 7.5 * name.length)), height: 46 };
}

function linksOf(edges: readonly GraphEdge[]): Link[] {
  const links = new Map<string, Link>();
  for (const edge of edges) {
    const key = [edge.source, edge.type, edge.target].join(' ');
    const label = spaced(edge.type).slice(0, LABEL_LENGTH) + (edge.inference ? '?' : '');
    links.set(key, { key, label, versions: [edge, ...(links.get(key)?.versions ?? [])] });
  }
  return [...links.values()];
}

type Direction = 'TB' | 'LR';

/** Where a line meets a card: on the side that faces `toward`, drawn a little to that side. */
function port(box: Box, toward: Point, direction: Direction): Point {
  const lean = (distance: number, size: number): number => 0.3 * size * Math.tanh(distance / size);
  const [dx, dy] = [toward.x - box.x, toward.y - box.y];
  return direction === 'TB'
    ? { x: box.x + lean(dx, box.width), y: box.y + (Math.sign(dy) * box.height) / 2 }
    : { x: box.x + (Math.sign(dx) * box.width) / 2, y: box.y + lean(dy, box.height) };
}

/** A smooth line that leaves, passes and meets each point along the flow of the drawing. */
function curve(points: Point[], direction: Direction): string {
  const parts = points.map(({ x, y }, index) => {
    const from = points[index - 1];
    if (!from) return `M${x},${y}`;
    const [midX, midY] = [(from.x + x) / 2, (from.y + y) / 2];
    const bends = direction === 'TB' ? [from.x, midY, x, midY] : [midX, from.y, midX, y];
    return `C${bends.join()},${x},${y}`;
  });
  return parts.join('');
}

/** One layout serves all times, so nothing jumps as the slider moves. */
export function draw({ nodes, edges }: Neighbourhood, direction: Direction): Drawing {
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>({ multigraph: true });
  graph.setGraph({ rankdir: direction, nodesep: 22, edgesep: 14, ranksep: 52 });
  for (const node of nodes) graph.setNode(node.entity_id, sizeOf(node));
  const links = linksOf(edges).map((link) => {
    const [{ source, target, type }] = link.versions;
    const weight = type === 'superseded_by' ? 8 : 1;
    const placed: EdgeLabel = { width: 6 * link.label.length, height: 14, labelpos: 'c', weight };
    graph.setEdge(source, target, placed, link.key);
    return { link, placed };
  });
  layout(graph);
  const { width = 0, height = 0 } = graph.graph();
  const isOnly = ({ versions: [{ source, target }] }: Link): boolean =>
    graph.nodeEdges(source, target)?.length === 1;
  const boxOf = (id: string): Box => ({ x: 0, y: 0, ...graph.node(id) });
  return {
    width,
    height,
    cards: nodes.map((node) => ({ node, box: boxOf(node.entity_id) })),
    links: links.map(({ link, placed: { points = [], x = 0, y = 0 } }) => {
      const [{ source, target }] = link.versions;
      const [from, to, between] = [boxOf(source), boxOf(target), points.slice(1, -1)];
      const isShort = between.length === 1;
      const start = port(from, (isShort ? undefined : between[0]) ?? to, direction);
      const end = port(to, (isShort ? undefined : between.at(-1)) ?? from, direction);
      // Between neighbouring ranks, one bend reads better than two through a fixed label.
      const middle = { x: (start.x + end.x) / 2, y: (start.y + end.y) / 2 };
      const isDirect = isShort && Math.hypot(middle.x - x, middle.y - y) < 120 && isOnly(link);
      const route = source === target ? points : [start, ...(isDirect ? [] : between), end];
      return { ...link, path: curve(route, direction), labelAt: isDirect ? middle : { x, y } };
    }),
  };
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
