import {
  Graph,
  layout,
  type EdgeLabel,
  type GraphLabel,
  type NodeLabel,
  type Point,
} from '@dagrejs/dagre';
import { isGroup, isStar, PREVIEW_ROWS, type Grouped, type Item } from './groups.js';
import { linksOf, type Link } from './links.js';

export interface Box extends Point {
  width: number;
  height: number;
}

export interface Drawing {
  width: number;
  height: number;
  /** `x` and `y` are the middle. */
  cards: { item: Item; box: Box }[];
  links: (Link & { path: string; labelAt: Point })[];
}

export type Direction = 'TB' | 'LR';
export type Size = Pick<Box, 'width' | 'height'>;
/** How many rows each group shows, where that was changed. */
export type Rows = Partial<Record<string, number>>;

const CARD = { width: 208, height: 88 };
/** These match the style sheet. */
const GROUP = { width: 280, frame: 40, row: 24 };

export function sizeOf(item: Item, rows = PREVIEW_ROWS): Size {
  const { members } = item;
  if (isGroup(item)) {
    const footer = rows > PREVIEW_ROWS && rows < members.length ? 1 : 0;
    const lines = Math.min(rows, members.length) + footer;
    return { width: GROUP.width, height: GROUP.frame + GROUP.row * lines };
  }
  const { versions, entity_name: name, label } = members[0].node;
  if (versions.length > 0 || label) return { ...CARD };
  return { width: Math.min(GROUP.width, Math.max(150, 30 + 7.5 * name.length)), height: 46 };
}

/** The lines of a star to turn against the flow, so that its two sides are of a height. */
function turnedOf(grouped: Grouped, links: Link[]): Set<Link> {
  const { items, centre } = grouped;
  const turned = new Set<Link>();
  const endsOf = ({ versions: [{ source, target }] }: Link): string[] => [source, target];
  if (links.length < 3 || !isStar(grouped)) return turned;
  const sides = new Map<string, boolean>();
  let lean = 0;
  for (const item of items.filter(({ id }) => id !== centre)) {
    const type = item.members[0].node.entity_type;
    const isBefore = sides.get(type) ?? lean > 0;
    sides.set(type, isBefore);
    lean += (isBefore ? -1 : 1) * sizeOf(item).height;
    for (const link of links.filter((each) => endsOf(each).includes(item.id)))
      if (isBefore === (link.versions[0].source === centre)) turned.add(link);
  }
  return turned;
}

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
export function draw(grouped: Grouped, direction: Direction, rows: Rows = {}): Drawing {
  const { items, edges, centre } = grouped;
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>({ multigraph: true });
  const links = linksOf(edges);
  const turned = turnedOf(grouped, links);
  // An open group is tall, and must not take its neighbours down to its middle.
  const rankalign = direction === 'TB' && items.some(isGroup) ? 'top' : 'center';
  graph.setGraph({ rankdir: direction, rankalign, nodesep: 18, edgesep: 14, ranksep: 52 });
  for (const item of items) graph.setNode(item.id, sizeOf(item, rows[item.id]));
  for (const link of links) {
    const { key, label, versions } = link;
    const [{ source, target, type }] = versions;
    const weight = type === 'superseded_by' ? 8 : [source, target].includes(centre) ? 4 : 1;
    const [v, w] = turned.has(link) ? [target, source] : [source, target];
    graph.setEdge(v, w, { width: 6 * label.length, height: 14, labelpos: 'c', weight }, key);
  }
  layout(graph);

  const boxOf = (id: string): Box => ({ x: 0, y: 0, ...graph.node(id) });
  const route = (link: Link): Drawing['links'][number] => {
    const [{ source, target }] = link.versions;
    const [v, w] = turned.has(link) ? [target, source] : [source, target];
    const { points = [], x = 0, y = 0 } = graph.edge(v, w, link.key);
    const [from, to] = [boxOf(source), boxOf(target)];
    // Between neighbouring ranks, one bend reads better than two through the label's place.
    const isDirect = points.length === 3 && graph.nodeEdges(v, w)?.length === 1;
    const between = isDirect ? [] : (turned.has(link) ? points.toReversed() : points).slice(1, -1);
    const start = port(from, between[0] ?? to, direction);
    const end = port(to, between.at(-1) ?? from, direction);
    return {
      ...link,
      path: curve(source === target ? points : [start, ...between, end], direction),
      labelAt: isDirect ? { x: (start.x + end.x) / 2, y: (start.y + end.y) / 2 } : { x, y },
    };
  };
  const { width = 0, height = 0 } = graph.graph();
  return {
    width,
    height,
    cards: items.map((item) => ({ item, box: boxOf(item.id) })),
    links: links.map(route),
  };
}
