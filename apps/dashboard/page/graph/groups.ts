import type { GraphEdge, GraphNode, Neighbourhood } from '@zaxy/memory';

/** A node with the edges that touch it, oldest first. */
export interface Member {
  node: GraphNode;
  edges: GraphEdge[];
}

/** One card: a node, or many alike that hang on the same node. */
export interface Item {
  id: string;
  members: [Member, ...Member[]];
}

export interface Grouped {
  centre: string;
  items: Item[];
  /** Between items. */
  edges: GraphEdge[];
}

const MIN_GROUP = 4;
/** The rows of a closed group. */
export const PREVIEW_ROWS = 3;

export const isGroup = ({ members }: Item): boolean => members.length > 1;

export const isStar = ({ centre, edges }: Grouped): boolean =>
  edges.every(({ source, target }) => source === centre || target === centre);

function membersOf({ nodes, edges }: Neighbourhood): Member[] {
  const byId = new Map(
    nodes.map((node): [string, Member] => [node.entity_id, { node, edges: [] }]),
  );
  for (const edge of edges.toSorted((a, b) => Date.parse(a.valid_from) - Date.parse(b.valid_from)))
    for (const id of new Set([edge.source, edge.target])) byId.get(id)?.edges.push(edge);
  return [...byId.values()];
}

/** What a node shares with its like. Undefined when more than one line leads to it. */
function likenessOf({ node, edges }: Member): string | undefined {
  const end = (id: string): string => (id === node.entity_id ? node.entity_type : id);
  const lines = new Set(
    edges.map((edge) => `${end(edge.source)} ${edge.type} ${end(edge.target)}`),
  );
  return lines.size === 1 ? [...lines][0] : undefined;
}

const startOf = ({ edges }: Member): number => Date.parse(edges[0]?.valid_from ?? '');

export function grouped(graph: Neighbourhood): Grouped {
  const alike = new Map<string, Item['members']>();
  for (const member of membersOf(graph)) {
    const { entity_id: id } = member.node;
    const key = (id !== graph.centre && likenessOf(member)) || id;
    if (!alike.get(key)?.push(member)) alike.set(key, [member]);
  }
  const items = [...alike].flatMap(([id, members]): Item[] =>
    members.length < MIN_GROUP
      ? members.map((member) => ({ id: member.node.entity_id, members: [member] }))
      : [
          {
            id,
            members: members.sort(
              (a, b) => b.edges.length - a.edges.length || startOf(a) - startOf(b),
            ),
          },
        ],
  );
  const itemIds = new Map(
    items.flatMap(({ id, members }) => members.map(({ node }) => [node.entity_id, id])),
  );
  const edges = graph.edges.map((edge) => ({
    ...edge,
    source: itemIds.get(edge.source) ?? edge.source,
    target: itemIds.get(edge.target) ?? edge.target,
  }));
  return { centre: graph.centre, items, edges };
}
