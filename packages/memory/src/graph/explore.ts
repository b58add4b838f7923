import { holdsAt, kindOf, RULES } from '@zaxy/projection';
import type { Entity, Fact, Ledger, ProjectionStore, Relation, Scope } from '@zaxy/projection';

/** They touch nearly everything, so a walk ends at them. */
const HUBS = ['actor', 'session', 'conversation'];
/** Commands and edits outnumber stated facts, and would crowd them out. */
const RECORDS = Object.values(RULES)
  .map(({ entityType }) => entityType)
  .filter((type) => kindOf(type) !== 'knowledge');

// As many as a person can take in from one drawing.
const LIMITS = { lineage: 30, near: 16, records: 4, far: 10 };
/** What lies two steps away cannot be grouped, so it gets only a share of a caller's limit. */
const FAR_SHARE = 1 / 6;
const MAX_VERSIONS = 50;
/** Each moment costs one query. */
const MAX_MOMENTS = 12;
const SCANNED_RELATIONS = 200;

export interface Explored {
  entities: { entity: Entity; versions: Fact[]; label?: string }[];
  relations: Relation[];
  truncated: boolean;
  /** How many relations a higher limit would add, at least. */
  leftOut: number;
}

/** An entity, then those that it replaced or that replaced it, directly or not, newest first. */
function lineageOf(ledger: Ledger, centre: Entity): Entity[] {
  const lineage = new Map([[centre.id, centre]]);
  const began = new Map<string, number>();
  for (const { id } of lineage.values()) {
    for (const { seq, supersededBy } of ledger.history(id).slice(-MAX_VERSIONS)) {
      const successor = supersededBy === null ? undefined : ledger.fact(supersededBy);
      const replaced = ledger.closedBy(seq).filter((fact) => fact.supersededBy === seq);
      for (const { entity, validFrom } of successor ? [successor, ...replaced] : replaced) {
        lineage.set(entity.id, entity);
        began.set(entity.id, validFrom);
      }
    }
  }
  const timeOf = ({ id }: Entity): number => began.get(id) ?? 0;
  return [centre, ...[...lineage.values()].slice(1).sort((a, b) => timeOf(b) - timeOf(a))];
}

const lineOf = ({ source, type, target }: Relation): string =>
  [source.id, type, target.id].join(' ');

/** A store leaves out a relation that never held, or that has an excluded type at either end. */
function isReachable(relation: Relation, excludeTypes: string[]): boolean {
  const isExcluded = [relation.source, relation.target].some(({ type }) =>
    excludeTypes.includes(type),
  );
  return !isExcluded && holdsAt(relation, relation.validFrom);
}

/** A store answers for one moment at a time. These find the relations that do not hold now. */
function otherMoments(ledger: Ledger, ids: string[], exclude: string[], present: number): number[] {
  const moments = new Set<number>();
  for (const id of ids) {
    let scanned = 0;
    for (const { validFrom, validTo } of ledger.relationsOf(id, exclude)) {
      if (validFrom > present || (validTo ?? Infinity) <= present) moments.add(validFrom);
      if (++scanned >= SCANNED_RELATIONS) break;
    }
  }
  return [...moments].sort((a, b) => b - a);
}

/** What lies within two steps of an entity's lineage, at any time. */
export async function explore(
  store: ProjectionStore,
  sources: { ledger: Ledger; scope: Scope; present: number },
  centre: Entity,
  limit?: number,
): Promise<Explored> {
  const { ledger, scope, present } = sources;
  const limits = limit
    ? { lineage: limit, near: limit, records: limit, far: Math.ceil(limit * FAR_SHARE) }
    : LIMITS;
  const wholeLineage = lineageOf(ledger, centre);
  const lineage = wholeLineage.slice(0, limits.lineage);
  const entities = new Map(lineage.map((entity) => [entity.id, entity]));
  const relations = new Map<string, Relation>();
  // A relation that was stated again is still one line of the drawing.
  const lines = new Set<string>();
  const known = new Set<string>();

  const step = async (from: Entity[], excludeTypes: string[], most: number): Promise<void> => {
    const start = from.map(({ id }) => id);
    const moments = otherMoments(ledger, start, excludeTypes, present);
    const mostMoments = Math.max(MAX_MOMENTS, limits.far);
    for (const relation of ledger.relationsOf(start, excludeTypes))
      if (isReachable(relation, excludeTypes)) known.add(lineOf(relation));
    const full = lines.size + most;
    for (const at of start.length > 0 ? [present, ...moments.slice(0, mostMoments)] : []) {
      const traversal = { start, excludeTypes, at, depth: 1, limit: full + 1 };
      for (const { relation } of await store.traverse(scope, traversal)) {
        const line = lineOf(relation);
        if (lines.size === full && !lines.has(line)) continue;
        lines.add(line);
        relations.set(`${relation.seq}:${relation.ordinal}`, relation);
        for (const end of [relation.source, relation.target]) entities.set(end.id, end);
      }
    }
  };

  await step(lineage, RECORDS, limits.near);
  await step([centre], [], limits.records);
  const reached = [...entities.values()].slice(lineage.length);
  const passable = HUBS.includes(centre.type) ? [] : reached;
  await step(
    passable.filter(({ type }) => !HUBS.includes(type)),
    [...HUBS, ...RECORDS],
    limits.far,
  );

  const missing = [...known].filter((line) => !lines.has(line));
  const leftOut = missing.length + wholeLineage.length - lineage.length;
  let truncated = leftOut > 0;
  const described: Explored['entities'] = [];
  for (const entity of entities.values()) {
    const versions = await store.history(scope, entity.id);
    truncated ||= versions.length > MAX_VERSIONS;
    described.push({ entity, versions: versions.slice(-MAX_VERSIONS) });
  }
  return { entities: described, relations: [...relations.values()], truncated, leftOut };
}
