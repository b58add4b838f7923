import type { GraphEdge, GraphNode, GraphVersion, Neighbourhood, Span } from '@zaxy/memory';
import type { Member } from './groups.js';
import { endingOf, labelOf, nounOf, verbOf } from './words.js';

export type Phase = 'future' | 'holding' | 'ended';

export interface Moment {
  time: number;
  /** The most telling of the changes at this time. */
  change: string;
  isPresent?: boolean;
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
export function memberPhase({ node, edges: [first] }: Member, time: number): Phase {
  const version = versionAt(node, time);
  if (version) return phaseOf(version, time);
  return first && phaseOf(first, time) === 'future' ? 'future' : 'holding';
}

/** The times at which the drawing changes, and the present, oldest first. */
export function momentsOf({ nodes, edges, centre, present }: Neighbourhood): Moment[] {
  const names = new Map(
    nodes.map((node) => [node.entity_id, `“${labelOf(node, node.versions.at(-1)?.summary)}”`]),
  );
  // A title is long, and would push each change of a conversation out of sight.
  if (nodes.some((node) => node.entity_id === centre && node.entity_type === 'conversation'))
    names.set(centre, 'This conversation');
  const link = ({ source, type, target }: GraphEdge): string =>
    [names.get(source), verbOf(type), names.get(target)].join(' ');
  const versions = nodes.flatMap((node) =>
    node.versions.map((version, index) => ({
      ...version,
      name: `“${labelOf(node, version.summary)}”`,
      news: `${index === 0 ? 'New' : 'Revised'} ${nounOf(node.entity_type)}`,
    })),
  );
  // Of the changes at one time, the last in this list is the one that is told.
  const changes: (readonly [string | null, string])[] = [
    ...edges.map((edge) => [edge.valid_to, `No longer: ${link(edge)}`] as const),
    ...edges.map((edge) => [edge.valid_from, link(edge)] as const),
    ...versions.map((each) => [each.valid_to, `${each.name} ${endingOf(each)}`] as const),
    ...versions.map((each) => [each.valid_from, `${each.news}: ${each.name}`] as const),
    ...edges
      .filter(({ type }) => type === 'superseded_by')
      .map((edge) => [edge.valid_from, link(edge)] as const),
  ];
  const told = new Map(changes.flatMap(([at, text]) => (at ? [[Date.parse(at), text]] : [])));
  const now = { time: Date.parse(present), change: '', isPresent: true };
  const moments = Array.from(told, ([time, change]): Moment => ({ time, change }));
  return [...moments, now].sort((a, b) => a.time - b.time);
}

/** The stop for a time in the address. Without a time that can be read, the present. */
export function stepAt(moments: Moment[], chosen = ''): number {
  const time = Date.parse(chosen);
  if (Number.isNaN(time)) return moments.findIndex(({ isPresent }) => isPresent);
  const step = moments.findLastIndex((moment) => moment.time <= time);
  // A change in this very millisecond has a stop of its own, before the present.
  const exact = moments.findIndex((moment) => moment.time === time);
  return Math.max(0, exact < 0 ? step : exact);
}
