import { kindOf, RULES } from '@zaxy/projection';
import type { Entity, Fact, Ledger, ProjectionStore, Relation, Scope } from '@zaxy/projection';

/** They touch nearly everything, so a walk ends at them. */
const HUBS = ['actor', 'session', 'conversation'];
/** Commands and edits outnumber stated facts, and would crowd them out. */
const RECORDS = Object.values(RULES)
  .map(({ entityType }) => entityType)
  .filter((type) => kindOf(type) !== 'knowledge');

// As many as a person can take in from one drawing.
const MAX_LINEAGE = 8;
const MAX_NEAR = 16;
const MAX_RECORDS = 4;
const MAX_FAR = 10;
const MAX_VERSIONS = 50;
/** Each moment costs one query. */
const MAX_MOMENTS = 12;
const SCANNED_RELATIONS = 200;

export interface Explored {
  entities: { entity: Entity; versions: Fact[] }[];
  relations: Relation[];
  truncated: boolean;
}

/** An entity, and those that it replaced or that replaced it, directly or not. */
function lineageOf(ledger: Ledger, centre: Entity): Entity[] {
  const lineage = new Map([[centre.id, centre]]);
  for (const { id } of lineage.values()) {
    for (const { seq, supersededBy } of ledger.history(id).slice(-MAX_VERSIONS)) {
      const successor = supersededBy === null ? undefined : ledger.fact(supersededBy);
      const replaced = ledger.closedBy(seq).filter((fact) => fact.supersededBy === seq);
      for (const { entity } of successor ? [successor, ...replaced] : replaced) {
        if (lineage.size > MAX_LINEAGE) return [...lineage.values()];
        lineage.set(entity.id, entity);
      }
    }
  }
  return [...lineage.values()];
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
): Promise<Explored> {
  const { ledger, scope, present } = sources;
  const lineage = lineageOf(ledger, centre);
  const entities = new Map(lineage.map((entity) => [entity.id, entity]));
  const relations = new Map<string, Relation>();
  // A relation that was stated again is still one line of the drawing.
  const lines = new Set<string>();
  let truncated = lineage.length > MAX_LINEAGE;

  const step = async (from: Entity[], excludeTypes: string[], most: number): Promise<void> => {
    const start = from.map(({ id }) => id);
    const moments = otherMoments(ledger, start, excludeTypes, present);
    truncated ||= moments.length > MAX_MOMENTS;
    const full = lines.size + most;
    for (const at of start.length > 0 ? [present, ...moments.slice(0, MAX_MOMENTS)] : []) {
      const traversal = { start, excludeTypes, at, depth: 1, limit: full + 1 };
      for (const { relation } of await store.traverse(scope, traversal)) {
        const line = [relation.source.id, relation.type, relation.target.id].join(' ');
        if (lines.size === full && !lines.has(line)) {
          truncated = true;
          continue;
        }
        lines.add(line);
        relations.set(`${relation.seq}:${relation.ordinal}`, relation);
        for (const end of [relation.source, relation.target]) entities.set(end.id, end);
      }
    }
  };

  await step(lineage, RECORDS, MAX_NEAR);
  await step([centre], [], MAX_RECORDS);
  const reached = [...entities.values()].slice(lineage.length);
  const passable = HUBS.includes(centre.type) ? [] : reached;
  await step(
    passable.filter(({ type }) => !HUBS.includes(type)),
    [...HUBS, ...RECORDS],
    MAX_FAR,
  );

  const described: Explored['entities'] = [];
  for (const entity of entities.values()) {
    const versions = await store.history(scope, entity.id);
    truncated ||= versions.length > MAX_VERSIONS;
    described.push({ entity, versions: versions.slice(-MAX_VERSIONS) });
  }
  return { entities: described, relations: [...relations.values()], truncated };
}
