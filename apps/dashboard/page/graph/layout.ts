import {
  Graph,
  layout,
  type EdgeLabel,
  type GraphLabel,
  type NodeLabel,
  type Point,
} from '@dagrejs/dagre';
import type { GraphNode, Neighbourhood } from '@zaxy/memory';
import { linksOf, type Link } from './links.js';

export interface Box extends Point {
  width: number;
  height: number;
}

export interface Drawing {
  width: number;
  height: number;
  /** `x` and `y` are the middle. */
  cards: { node: GraphNode; box: Box }[];
  links: (Link & { path: string; labelAt: Point })[];
}

const CARD = { width: 208, height: 88 };

function sizeOf({ versions, entity_name: name }: GraphNode): { width: number; height: number } {
  if (versions.length > 0) return { ...CARD };
  return { width: Math.min(CARD.width, Math.max(84, 30 + 7.5 * name.length)), height: 46 };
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
export function draw({ nodes, edges, centre }: Neighbourhood, direction: Direction): Drawing {
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>({ multigraph: true });
  const links = linksOf(edges);
  const ranksep = links.some(({ fan }) => fan) ? 110 : 52;
  graph.setGraph({ rankdir: direction, nodesep: 18, edgesep: 14, ranksep });
  for (const node of nodes) graph.setNode(node.entity_id, sizeOf(node));
  for (const { key, label, versions, isTurned } of links) {
    const [{ source, target, type }] = versions;
    const weight = type === 'superseded_by' ? 8 : [source, target].includes(centre) ? 4 : 1;
    const [v, w] = isTurned ? [target, source] : [source, target];
    graph.setEdge(v, w, { width: 6 * label.length, height: 14, labelpos: 'c', weight }, key);
  }
  layout(graph);

  const boxOf = (id: string): Box => ({ x: 0, y: 0, ...graph.node(id) });
  const route = (link: Link): Drawing['links'][number] & { length: number } => {
    const [{ source, target }] = link.versions;
    const [v, w] = link.isTurned ? [target, source] : [source, target];
    const { points = [], x = 0, y = 0 } = graph.edge(v, w, link.key);
    const [from, to] = [boxOf(source), boxOf(target)];
    // Between neighbouring ranks, one bend reads better than two through the label's place.
    const isDirect = points.length === 3 && graph.nodeEdges(v, w)?.length === 1;
    const between = isDirect ? [] : (link.isTurned ? points.toReversed() : points).slice(1, -1);
    const start = port(from, between[0] ?? to, direction);
    const end = port(to, between.at(-1) ?? from, direction);
    return {
      ...link,
      path: curve(source === target ? points : [start, ...between, end], direction),
      labelAt: isDirect ? { x: (start.x + end.x) / 2, y: (start.y + end.y) / 2 } : { x, y },
      length: Math.hypot(end.x - start.x, end.y - start.y),
    };
  };
  // The shortest line of a fan bears the label for all of it.
  const routed = links.map(route).sort((a, b) => a.length - b.length);
  const isLabelled = (link: Link): boolean =>
    !link.fan || routed.find(({ fan }) => fan === link.fan) === link;
  const { width = 0, height = 0 } = graph.graph();
  return {
    width,
    height,
    cards: nodes.map((node) => ({ node, box: boxOf(node.entity_id) })),
    links: routed.map((link) => (isLabelled(link) ? link : { ...link, label: '' })),
  };
}
