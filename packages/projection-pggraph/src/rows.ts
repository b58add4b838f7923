// SQL that gives rows the shapes of the contract. `f` is a fact and `e` an edge.

/** A subquery and not a join, so that it is always one lookup by primary key. */
function entity(row: string, column: string): string {
  return `(SELECT json_build_object('id', n.id, 'type', n.type, 'name', n.name)
    FROM zaxy_entities n WHERE n.scope = ${row}.scope AND n.id = ${row}.${column})`;
}

export const FACT = `json_build_object(
  'seq', f.seq, 'citation', f.citation, 'entity', ${entity('f', 'entity_id')},
  'summary', f.summary, 'properties', f.properties,
  'validFrom', f.valid_from, 'validTo', f.valid_to, 'supersededBy', f.superseded_by)`;

const RELATION = `json_build_object(
  'seq', e.seq, 'ordinal', e.ordinal, 'citation', e.citation, 'type', e.type,
  'source', ${entity('e', 'source_id')}, 'target', ${entity('e', 'target_id')},
  'inference', e.inference, 'validFrom', e.valid_from, 'validTo', e.valid_to)`;

/** The fact with this `seq` in the scope `$1`. */
export function factAt(seq: string): string {
  return `(SELECT ${FACT} FROM zaxy_facts f WHERE f.scope = $1 AND f.seq = ${seq})`;
}

/** The relation with this `seq` and `ordinal` in the scope `$1`. */
export function relationAt(seq: string, ordinal: string): string {
  return `(SELECT ${RELATION} FROM zaxy_edges e
    WHERE e.scope = $1 AND e.seq = ${seq} AND e.ordinal = ${ordinal})`;
}

/** Whether the row holds at the time `$2`. */
export function holds(row: string): string {
  return `${row}.valid_from <= $2::float8 AND (${row}.valid_to IS NULL OR ${row}.valid_to > $2::float8)`;
}
