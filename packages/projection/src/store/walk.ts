import type { Relation } from '../model.js';
import type { Hop, Traversal } from './contract.js';

/**
 * The relations that touch any of the entities and pass the traversal's filters, highest `seq`
 * and `ordinal` first. It may stop after `limit` distinct ones.
 */
export type Expand = (entityIds: string[], limit: number) => Relation[] | Promise<Relation[]>;

/** `ProjectionStore.traverse`, one level at a time, for a store that supplies the single step. */
export async function walk({ start, depth, limit }: Traversal, expand: Expand): Promise<Hop[]> {
  const hops = new Map<string, Hop>();
  const reached = new Set(start);
  let frontier = [...reached];
  for (let level = 1; level <= depth && frontier.length > 0 && hops.size < limit; level++) {
    const found = await expand(frontier, limit);
    frontier = [];
    for (const relation of found.toSorted((a, b) => b.seq - a.seq || b.ordinal - a.ordinal)) {
      const id = `${relation.seq}:${relation.ordinal}`;
      if (hops.has(id) || hops.size >= limit) continue;
      hops.set(id, { relation, depth: level });
      for (const end of [relation.source.id, relation.target.id]) {
        if (!reached.has(end)) frontier.push(end);
        reached.add(end);
      }
    }
  }
  return [...hops.values()];
}
