import pg from 'pg';
import { API_POLICY, GRANTS_POLICY, inspectAccess, type ApiRole, type Relation } from './access.js';
import type { Sql } from './connection.js';
import { sqlStateOf } from './failure.js';

// This is no numbered migration. Hosts with an older Zaxy would refuse the new number, and a user
// who does not own the tables could not start.

/** While a change waits for a table, as behind a backup, every other host's queries wait too. */
const LOCK_PATIENCE_MS = 250;
/** The table is busy, the server only reads, or the user may not. `zaxy doctor` reports the rest. */
const NOT_NOW = /^(?:55P03|40P01|25006|42501)$/;

/**
 * The first policy leaves access to the grants, so no user is locked out. It must be a constant:
 * under any other condition, a user who is not the owner loses the graph's indexes. So the API's
 * roles get a second one, which spares the users that merely inherit from them.
 */
function secureTable(table: Relation, isUntouched: boolean): string[] {
  const { name, apiRoles } = table;
  const steps = isUntouched
    ? [
        `ALTER TABLE ${name} ENABLE ROW LEVEL SECURITY`,
        `CREATE POLICY ${GRANTS_POLICY} ON ${name} USING (true)`,
      ]
    : [];
  if (!(isUntouched || table.hasOwnPolicy) || apiRoles.every(({ isHidden }) => isHidden))
    return steps;
  const names = apiRoles.map((role) => role.name);
  return [
    ...steps,
    `DROP POLICY IF EXISTS ${API_POLICY} ON ${name}`,
    `CREATE POLICY ${API_POLICY} ON ${name} AS RESTRICTIVE TO ${names.join(', ')}
       USING (quote_ident(current_user) NOT IN (${names.map(pg.escapeLiteral).join(', ')}))`,
  ];
}

/** From now on, the view's readers need the columns that it is made of. */
function secureView({ name }: Relation, isUntouched: boolean): string[] {
  if (!isUntouched) return [];
  const view = `${pg.escapeLiteral(name)}::regclass`;
  return [
    `ALTER VIEW ${name} SET (security_invoker = true)`,
    `DO $body$ DECLARE step text; BEGIN
       FOR step IN
         SELECT format('GRANT SELECT (%I) ON %s TO %s', attname, attrelid::regclass,
           CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END)
         FROM pg_class v, aclexplode(v.relacl), pg_rewrite r
         JOIN pg_depend d ON d.classid = 'pg_rewrite'::regclass AND d.objid = r.oid
         JOIN pg_attribute ON attrelid = d.refobjid AND attnum = d.refobjsubid
         WHERE v.oid = ${view} AND r.ev_class = v.oid AND privilege_type = 'SELECT'
           AND NOT has_column_privilege(
             CASE grantee WHEN 0 THEN 'public' ELSE pg_get_userbyid(grantee) END,
             attrelid, attnum, 'SELECT')
       LOOP EXECUTE step; END LOOP;
     END $body$`,
  ];
}

/** A role keeps its grants where a user depends on them, or where the owner has made the rules. */
function revocations(relation: Relation, isUntouched: boolean): string[] {
  const { name, canBeSecured, hasOwnPolicy, apiRoles } = relation;
  const from = (roles: ApiRole[]): string => roles.map((role) => role.name).join(', ');
  const losing = apiRoles.filter(
    ({ isGrantee, isInherited }) =>
      isGrantee && (!canBeSecured || ((isUntouched || hasOwnPolicy) && !isInherited)),
  );
  const passing = apiRoles.filter(({ passesPolicies }) => passesPolicies);
  return [
    losing.length > 0 && `REVOKE ALL ON ${name} FROM ${from(losing)} CASCADE`,
    passing.length > 0 &&
      `REVOKE TRUNCATE, TRIGGER, REFERENCES ON ${name} FROM ${from(passing)}, PUBLIC CASCADE`,
  ].filter((step) => step !== false);
}

/** The statements that close a relation to a data API. What its owner has decided is left alone. */
export function protections(relation: Relation, isNew = false): string[] {
  // A host's event trigger may have turned row-level security on for a new table already.
  const isUntouched = !relation.isConfigured && (isNew || !relation.isSecured);
  const secure = relation.isView ? secureView : secureTable;
  return [
    ...revocations(relation, isUntouched),
    ...(relation.canBeSecured ? secure(relation, isUntouched) : []),
  ];
}

/** Protects the tables and views that `create` makes. The caller is inside a transaction. */
export async function createProtected(sql: Sql, create: () => Promise<unknown>): Promise<void> {
  const before = new Set((await inspectAccess(sql)).map(({ name }) => name));
  await create();
  const created = (await inspectAccess(sql)).filter(({ name }) => !before.has(name));
  const steps = created.flatMap((relation) => protections(relation, true));
  if (steps.length > 0) await sql(steps.join(';'));
}

/** Protects what an older Zaxy made, as far as this user can. `commit` holds the lock on migrations. */
export async function protectExisting(
  query: Sql,
  commit: (work: (sql: Sql) => Promise<void>) => Promise<void>,
): Promise<void> {
  const pending = (await inspectAccess(query)).filter(
    (relation) => relation.mayAlter && protections(relation).length > 0,
  );
  try {
    // One at a time, since holding two tables could deadlock a writer.
    for (const { name } of pending) {
      await commit(async (sql) => {
        const current = (await inspectAccess(sql)).filter((relation) => relation.name === name);
        const steps = current.flatMap((relation) => protections(relation));
        await sql([`SET LOCAL lock_timeout = ${LOCK_PATIENCE_MS}`, ...steps].join(';'));
      });
    }
  } catch (error) {
    if (!NOT_NOW.test(sqlStateOf(error) ?? '')) throw error;
  }
}
