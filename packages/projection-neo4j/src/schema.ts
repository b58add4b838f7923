import type { Scope } from '@zaxy/projection';
import type { Connection } from './connection.js';

// Labels carry a prefix because Community has one database, which other programs may share.

/** The labels of the nodes that belong to a scope, in the order in which they are best deleted. */
export const SCOPED_LABELS = ['ZaxyEmbedding', 'ZaxyModel', 'ZaxyFact', 'ZaxyEvent', 'ZaxyEntity'];

export const TERMS_INDEX = 'zaxy_fact_terms';

/** Every key begins with its scope's id, so one index serves lookups and whole-scope scans. */
export const keyOf = ({ id }: Scope, part: string | number = ''): string => `${id}:${part}`;

function unique(label: string, property: string): [string, string] {
  const name = `${label.replace('Zaxy', 'zaxy_').toLowerCase()}_${property}`;
  return [
    name,
    `CONSTRAINT ${name} IF NOT EXISTS FOR (n:${label}) REQUIRE n.${property} IS UNIQUE`,
  ];
}

const INDEXES = new Map([
  unique('ZaxyScope', 'id'),
  ...SCOPED_LABELS.map((label) => unique(label, 'key')),
  ['zaxy_fact_name', 'INDEX zaxy_fact_name IF NOT EXISTS FOR (f:ZaxyFact) ON (f.name_key)'],
  [
    TERMS_INDEX,
    `FULLTEXT INDEX ${TERMS_INDEX} IF NOT EXISTS FOR (f:ZaxyFact) ON EACH [f.scope, f.terms]
     OPTIONS {indexConfig: {\`fulltext.analyzer\`: 'whitespace'}}`,
  ],
]);

/** Once the schema is there, this is one read, which needs no right to change it. */
export async function setUpSchema(connection: Connection): Promise<void> {
  const online = await connection.read<{ name: string }>(
    "SHOW INDEXES YIELD name, state WHERE state = 'ONLINE' RETURN name",
  );
  const missing = [...INDEXES].filter(([name]) => !online.some((index) => index.name === name));
  for (const [, definition] of missing) {
    await connection.write((cypher) => cypher(`CREATE ${definition}`));
  }
  for (const [name] of missing) await connection.read('CALL db.awaitIndex($name)', { name });
}

/** A condition: the fact or relation holds at `$at`. */
export const holds = (name: string): string =>
  `${name}.valid_from <= $at AND (${name}.valid_to IS NULL OR ${name}.valid_to > $at)`;

/** An expression: the node as an `Entity`. */
export const entityOf = (name: string): string => `${name} {.id, .type, .name}`;
