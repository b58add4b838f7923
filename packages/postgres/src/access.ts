import type { Sql } from './connection.js';

/** Of both packages, so that a graph which is no longer in use does not stay open. */
const RELATIONS = [
  'zaxy_log',
  'zaxy_migrations',
  'zaxy_scopes',
  'zaxy_events',
  'zaxy_entities',
  'zaxy_facts',
  'zaxy_edges',
  'zaxy_words',
  'zaxy_vectors',
  'zaxy_vector_models',
  'zaxy_fact_history',
  'zaxy_relation_history',
  'zaxy_pggraph_scopes',
  'zaxy_pggraph_nodes',
];

/** pgGraph builds from no table that has row-level security. This one holds only digests. */
const WITHOUT_ROW_SECURITY = 'zaxy_pggraph_nodes';

export const GRANTS_POLICY = 'zaxy_follow_grants';
export const API_POLICY = 'zaxy_hide_from_api';

/** A role that a data API takes on for its visitors, and what it can do with one relation. */
export interface ApiRole {
  /** Quoted for SQL, as are the other names here. */
  name: string;
  /** Whether something was granted to it by name. `hasGrants` also counts PUBLIC and groups. */
  isGrantee: boolean;
  hasGrants: boolean;
  /** Whether it may truncate the table, or add a trigger or a reference. Policies stop none of these. */
  passesPolicies: boolean;
  /** Whether Zaxy's policy hides the rows from it. */
  isHidden: boolean;
  isLetInByPolicy: boolean;
  /** Whether a user that logs in gets its grants through this role. */
  isInherited: boolean;
}

/** One of Zaxy's tables or views, and who can reach it. */
export interface Relation {
  name: string;
  owner: string;
  mayAlter: boolean;
  isView: boolean;
  canBeSecured: boolean;
  /** A table has row-level security; a view runs with the rights of its reader. */
  isSecured: boolean;
  /** Whether anyone has given the table a policy, or said whose rights the view runs with. */
  isConfigured: boolean;
  /** Whether Zaxy gave the table its policies. */
  hasOwnPolicy: boolean;
  apiRoles: ApiRole[];
}

/**
 * PostgREST, which Supabase and Neon run, logs in as `authenticator` and switches to a visitor's
 * role. The names are those that the three give such roles.
 */
const INSPECT = `
  WITH api AS MATERIALIZED (
    SELECT oid, rolname, EXISTS (
      SELECT FROM pg_roles heir WHERE heir.rolcanlogin AND NOT heir.rolsuper AND heir.oid <> r.oid
        AND heir.rolname <> 'authenticator' AND pg_has_role(heir.oid, r.oid, 'USAGE')
        AND heir.oid <> (SELECT relowner FROM pg_class WHERE oid = to_regclass('zaxy_migrations'))
    ) AS inherited
    FROM pg_roles r WHERE NOT rolsuper AND NOT rolbypassrls AND (
      rolname IN ('anon', 'anonymous', 'web_anon', 'authenticated') OR NOT rolcanlogin AND oid IN (
        SELECT roleid FROM pg_auth_members WHERE member = to_regrole('authenticator'))))
  SELECT c.oid::regclass::text AS name, relowner::regrole::text AS owner,
    pg_has_role(relowner, 'USAGE') AS "mayAlter",
    relkind = 'v' AS "isView",
    CASE relkind WHEN 'v' THEN current_setting('server_version_num')::int >= 150000
      ELSE relname <> '${WITHOUT_ROW_SECURITY}' END AS "canBeSecured",
    coalesce(invoker, relrowsecurity) AS "isSecured",
    invoker IS NOT NULL OR policies IS NOT NULL AS "isConfigured",
    coalesce('${GRANTS_POLICY}' = ANY (policies), false) AS "hasOwnPolicy",
    (SELECT coalesce(json_agg(json_build_object(
       'name', quote_ident(rolname),
       'isGrantee', EXISTS (SELECT FROM aclexplode(relacl) WHERE grantee = api.oid),
       'hasGrants', has_table_privilege(api.oid, c.oid, 'DELETE')
         OR has_any_column_privilege(api.oid, c.oid, 'SELECT, INSERT, UPDATE'),
       'passesPolicies', relkind <> 'v'
         AND has_table_privilege(api.oid, c.oid, 'TRUNCATE, TRIGGER, REFERENCES'),
       'isHidden', EXISTS (SELECT FROM pg_policy
         WHERE polrelid = c.oid AND polname = '${API_POLICY}' AND api.oid = ANY (polroles)),
       'isLetInByPolicy', EXISTS (SELECT FROM pg_policy, unnest(polroles) target
         WHERE polrelid = c.oid AND polpermissive
           AND CASE target WHEN 0 THEN true ELSE pg_has_role(api.oid, target, 'USAGE') END),
       'isInherited', inherited) ORDER BY rolname), '[]')
     FROM api WHERE api.oid <> relowner) AS "apiRoles"
  FROM unnest($1::text[]) WITH ORDINALITY AS wanted (name, position)
  JOIN pg_class c ON c.oid = to_regclass(wanted.name),
  LATERAL (SELECT
    (SELECT option_value::boolean FROM pg_options_to_table(reloptions)
     WHERE option_name = 'security_invoker') AS invoker,
    (SELECT array_agg(polname::text) FROM pg_policy WHERE polrelid = c.oid) AS policies) state
  ORDER BY position`;

/** Reads only the catalogue, which any user may. */
export function inspectAccess(sql: Sql): Promise<Relation[]> {
  return sql<Relation>(INSPECT, [RELATIONS]);
}
