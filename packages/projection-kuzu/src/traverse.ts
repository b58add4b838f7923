import { holdsAt, type ChangeBatch, type Relation, type Traversal } from '@zaxy/projection';
import type { Connection } from './connection.js';
import { Recent } from './recent.js';
import { textKey } from './schema.js';

const CACHED_ENTITIES = 5000;
/** How many of an entity's newest relations are kept. A hub's older ones are read when needed. */
const KEPT_RELATIONS = 128;

interface RelationRow extends Omit<Relation, 'source' | 'target' | 'inference' | 'type'> {
  type: string | null;
  confidence: number | null;
  method: string | null;
  entities: string;
}

function toRelation({ type, confidence, method, entities, ...rest }: RelationRow): Relation {
  return {
    ...rest,
    ...(JSON.parse(entities) as Pick<Relation, 'source' | 'target'>),
    type: type ?? '',
    inference: confidence === null ? null : { confidence, method: method ?? '' },
  };
}

/** One step of a traversal in one scope. A query costs 0.5 ms an entity, so answers are kept. */
export class Neighbours {
  /** By entity, and then by the types that were left out. */
  private readonly newest = new Recent<string, Map<string, Relation[]>>(CACHED_ENTITIES);

  constructor(private readonly scope: number) {}

  /** Keeps up with a batch that was just written. */
  absorb({ relations, revisedRelations }: ChangeBatch): void {
    for (const { source, target } of [...relations, ...revisedRelations]) {
      this.newest.delete(source.id);
      this.newest.delete(target.id);
    }
  }

  of(connection: Connection, entityId: string, traversal: Traversal): Relation[] {
    const { at, limit, relationTypes, excludeTypes = [] } = traversal;
    if (relationTypes?.length === 0) return [];
    const known = this.newest.get(entityId, () => new Map());
    const key = JSON.stringify(excludeTypes);
    const newest =
      known.get(key) ?? this.query(connection, entityId, KEPT_RELATIONS, { excludeTypes });
    known.set(key, newest);

    const passing = newest.filter(
      (relation) => holdsAt(relation, at) && (relationTypes?.includes(relation.type) ?? true),
    );
    // A relation from an entity to itself comes once for each direction.
    const distinct = new Set(passing.map(({ seq, ordinal }) => `${seq}:${ordinal}`));
    if (newest.length < KEPT_RELATIONS || distinct.size >= limit) return passing;
    return this.query(connection, entityId, 2 * limit, traversal);
  }

  private query(
    connection: Connection,
    entityId: string,
    most: number,
    { at, relationTypes, excludeTypes }: Partial<Traversal>,
  ): Relation[] {
    const conditions = ['true'];
    const values: Record<string, unknown> = { id: textKey(this.scope, entityId), most };
    if (at !== undefined) {
      conditions.push('r.valid_from <= $at AND (r.valid_to IS NULL OR r.valid_to > $at)');
      values.at = at;
    }
    if (relationTypes) {
      conditions.push('r.type IN $types');
      values.types = relationTypes;
    }
    if (excludeTypes?.length) {
      conditions.push('NOT r.source_type IN $excluded AND NOT r.target_type IN $excluded');
      values.excluded = excludeTypes;
    }
    const rows = connection.rows<RelationRow>(
      `MATCH (:Entity {id: $id})-[r:RELATES]-() WHERE ${conditions.join(' AND ')}
       RETURN r.seq AS seq, r.ordinal AS ordinal, r.type AS type, r.citation AS citation,
         r.valid_from AS validFrom, r.valid_to AS validTo, r.confidence AS confidence,
         r.method AS method, r.entities AS entities
       ORDER BY seq DESC, ordinal DESC LIMIT $most`,
      values,
    );
    return rows.map(toRelation);
  }
}
