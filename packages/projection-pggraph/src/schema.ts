import type { Schema } from '@zaxy/postgres';

/**
 * Secondary indexes are on `scope || key`. To the planner a scope that is newer than its
 * statistics has one row, so given `scope = $1` it would read the whole scope by primary key.
 */
const TABLES = `
CREATE TABLE zaxy_scopes (
  scope text COLLATE "C" PRIMARY KEY,
  session text NOT NULL,
  seq bigint NOT NULL,
  hash text NOT NULL,
  epoch text NOT NULL);

CREATE TABLE zaxy_events (
  scope text COLLATE "C" NOT NULL,
  seq bigint NOT NULL,
  hash text NOT NULL,
  prev_hash text,
  type text NOT NULL,
  actor text NOT NULL,
  timestamp text NOT NULL,
  PRIMARY KEY (scope, seq));

CREATE TABLE zaxy_entities (
  scope text COLLATE "C" NOT NULL,
  id text COLLATE "C" NOT NULL,
  type text NOT NULL,
  name text NOT NULL,
  PRIMARY KEY (scope, id));

CREATE TABLE zaxy_facts (
  scope text COLLATE "C" NOT NULL,
  seq bigint NOT NULL,
  entity_id text COLLATE "C" NOT NULL,
  name_key text COLLATE "C" NOT NULL,
  summary text NOT NULL,
  properties json NOT NULL,
  citation text NOT NULL,
  valid_from bigint NOT NULL,
  valid_to bigint,
  superseded_by bigint,
  terms tsvector NOT NULL,
  jieba_words tsvector,
  PRIMARY KEY (scope, seq));
CREATE INDEX zaxy_facts_entity ON zaxy_facts ((scope || entity_id));
CREATE INDEX zaxy_facts_name ON zaxy_facts ((scope || name_key), seq);
CREATE INDEX zaxy_facts_terms ON zaxy_facts USING gin (terms) WITH (gin_pending_list_limit = 512);

CREATE TABLE zaxy_edges (
  scope text COLLATE "C" NOT NULL,
  seq bigint NOT NULL,
  ordinal integer NOT NULL,
  type text NOT NULL,
  source_id text COLLATE "C" NOT NULL,
  source_type text NOT NULL,
  target_id text COLLATE "C" NOT NULL,
  target_type text NOT NULL,
  inference json,
  citation text NOT NULL,
  valid_from bigint NOT NULL,
  valid_to bigint,
  PRIMARY KEY (scope, seq, ordinal));
CREATE INDEX zaxy_edges_source ON zaxy_edges ((scope || source_id), seq, ordinal);
CREATE INDEX zaxy_edges_target ON zaxy_edges ((scope || target_id), seq, ordinal);

CREATE TABLE zaxy_words (
  scope text COLLATE "C" NOT NULL,
  word text NOT NULL,
  PRIMARY KEY (scope, word));

CREATE TABLE zaxy_vector_models (
  scope text COLLATE "C" NOT NULL,
  model text NOT NULL,
  through_seq bigint NOT NULL,
  vectors bigint NOT NULL,
  PRIMARY KEY (scope, model));
`;

/** Planner statistics keep samples of a column, out of reach of an erasure. */
const NO_SAMPLES = `
ALTER TABLE zaxy_entities ALTER name SET STATISTICS 0;
ALTER TABLE zaxy_facts ALTER summary SET STATISTICS 0, ALTER terms SET STATISTICS 0,
  ALTER jieba_words SET STATISTICS 0;
ALTER TABLE zaxy_words ALTER word SET STATISTICS 0;
`;

/** For people: names in place of ids, and validity as a range of time. */
const VIEWS = `
CREATE VIEW zaxy_fact_history AS
SELECT s.session, f.scope, f.seq, n.type, n.name, f.summary, f.properties,
       tstzrange(to_timestamp(f.valid_from / 1000.0), to_timestamp(f.valid_to / 1000.0)) AS valid,
       f.superseded_by, f.citation
FROM zaxy_facts f
JOIN zaxy_scopes s USING (scope)
JOIN zaxy_entities n ON n.scope = f.scope AND n.id = f.entity_id;

CREATE VIEW zaxy_relation_history AS
SELECT s.session, e.scope, e.seq, e.source_type, source.name AS source, e.type,
       e.target_type, target.name AS target,
       tstzrange(to_timestamp(e.valid_from / 1000.0), to_timestamp(e.valid_to / 1000.0)) AS valid,
       e.inference, e.citation
FROM zaxy_edges e
JOIN zaxy_scopes s USING (scope)
JOIN zaxy_entities source ON source.scope = e.scope AND source.id = e.source_id
JOIN zaxy_entities target ON target.scope = e.scope AND target.id = e.target_id;
`;

export const SCHEMA: Schema = {
  component: 'projection-pggraph',
  migrations: [TABLES + NO_SAMPLES + VIEWS],
};

export const SCOPED_TABLES = [
  'zaxy_scopes',
  'zaxy_events',
  'zaxy_entities',
  'zaxy_facts',
  'zaxy_edges',
  'zaxy_words',
  'zaxy_vector_models',
];

/** The graph's users need a table that comes later as much as the others: an erasure empties it too. */
const SHARE_VECTORS = `
DO $$ DECLARE step text; BEGIN
  FOR step IN
    SELECT format('GRANT %s ON zaxy_vectors TO %s', privilege_type,
      CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END)
    FROM pg_class, aclexplode(coalesce(relacl, acldefault('r', relowner)))
    WHERE oid = 'zaxy_facts'::regclass AND privilege_type IN ('SELECT', 'INSERT', 'UPDATE', 'DELETE')
  LOOP EXECUTE step; END LOOP;
END $$`;

/** Version 0.1 takes the first name to mean that pg_trgm is on the search path. */
const TRIGRAM_INDEXES = ['zaxy_words_trigrams', 'zaxy_words_trigrams_qualified'] as const;

/** What each extension adds, once the server has it. Any of `creates` tells that this is done. */
export const EXTRAS = {
  vector: {
    creates: ['zaxy_vectors'],
    sql: (schema: string): string => `CREATE TABLE zaxy_vectors (
      scope text COLLATE "C" NOT NULL,
      model_key text COLLATE "C" NOT NULL,
      seq bigint NOT NULL,
      embedding ${schema}.vector NOT NULL,
      PRIMARY KEY (scope, model_key, seq));
      ALTER TABLE zaxy_vectors ALTER embedding SET STATISTICS 0; ${SHARE_VECTORS}`,
  },
  pg_trgm: {
    creates: TRIGRAM_INDEXES,
    sql: (schema: string, isOnPath: boolean): string =>
      `CREATE INDEX ${TRIGRAM_INDEXES[isOnPath ? 0 : 1]} ON zaxy_words
       USING gin (word ${schema}.gin_trgm_ops) WITH (gin_pending_list_limit = 512)`,
  },
};
