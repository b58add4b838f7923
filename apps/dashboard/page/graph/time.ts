import type { GraphEdge, GraphNode, GraphVersion, Neighbourhood, Span } from '@zaxy/memory';
import { spaced } from '../format.js';

export type Phase = 'future' | 'holding' | 'ended';

export interface Moment {
  time: number;
  /** The most telling of the changes at this time. */
  change: string;
}

export function phaseOf({ valid_from: from, valid_to: to }: Span, time: number): Phase {
  if (time < Date.parse(from)) return 'future';
  return to !== null && time >= Date.parse(to) ? 'ended' : 'holding';
}

/** The version to show at a time: the newest that has begun, or else the first. */
export function versionAt({ versions }: GraphNode, time: number): GraphVersion | undefined {
  return versions.findLast((version) => phaseOf(version, time) !== 'future') ?? versions[0];
}

/** What is only mentioned, such as a file, exists from its first mention. */
export function nodePhase(node: GraphNode, edges: readonly GraphEdge[], time: number): Phase {
  const version = versionAt(node, time);
  if (version) return phaseOf(version, time);
  const mentions = edges.filter(({ source, target }) => [source, target].includes(node.entity_id));
  return mentions.some((edge) => phaseOf(edge, time) !== 'future') ? 'holding' : 'future';
}

const NAMED_BY_NUMBER = /^(?:command_run|file_edit|tool_call|hook_checkpoint)$/;
const NAMED_BY_KEY = /^(?:task|note|preference|event)$/;

/** A name that is a key or a serial number says less than the summary does. */
export function labelOf(
  node: Pick<GraphNode, 'entity_name' | 'entity_type'>,
  summary?: string,
): string {
  if (summary && NAMED_BY_NUMBER.test(node.entity_type)) return summary.split(' — ')[0] ?? summary;
  return summary && NAMED_BY_KEY.test(node.entity_type) ? summary : node.entity_name;
}

/** The times at which the drawing changes, oldest first. */
export function momentsOf({ nodes, edges }: Neighbourhood): Moment[] {
  const names = new Map(
    nodes.map((node) => [node.entity_id, `“${labelOf(node, node.versions.at(-1)?.summary)}”`]),
  );
  const link = ({ source, type, target }: GraphEdge): string =>
    [names.get(source), spaced(type), names.get(target)].join(' ');
  const versions = nodes.flatMap((node) =>
    node.versions.map((version, index) => ({
      ...version,
      name: `“${labelOf(node, version.summary)}”`,
      news: `${index === 0 ? 'New' : 'Revised'} ${spaced(node.entity_type)}`,
    })),
  );
  // Of the changes at one time, the last in this list is the one that is told.
  const changes: (readonly [string | null, string])[] = [
    ...edges.map((edge) => [edge.valid_to, `No longer: ${link(edge)}`] as const),
    ...edges.map((edge) => [edge.valid_from, link(edge)] as const),
    ...versions.map((each) => [each.valid_to, `${each.name} ${each.end_reason}`] as const),
    ...versions.map((each) => [each.valid_from, `${each.news}: ${each.name}`] as const),
    ...edges
      .filter(({ type }) => type === 'superseded_by')
      .map((edge) => [edge.valid_from, link(edge)] as const),
  ];
  const told = new Map(changes.flatMap(([at, text]) => (at ? [[Date.parse(at), text]] : [])));
  return [...told].map(([time, change]) => ({ time, change })).sort((a, b) => a.time - b.time);
}
