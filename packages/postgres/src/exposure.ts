import type { Risk } from '@zaxy/eventloom';
import type { ApiRole, Relation } from './access.js';
import { protections } from './protect.js';

const list = (names: string[]): string => [...new Set(names)].join(', ');

function reaches({ isView, isSecured }: Relation, role: ApiRole): boolean {
  if (role.passesPolicies) return true;
  return role.hasGrants && (!isSecured || (!isView && role.isLetInByPolicy && !role.isHidden));
}

const intruders = (relation: Relation): string[] =>
  relation.apiRoles.filter((role) => reaches(relation, role)).map(({ name }) => name);

function turnOn({ name, isView }: Relation): string {
  return isView
    ? `ALTER VIEW ${name} SET (security_invoker = true);`
    : `ALTER TABLE ${name} ENABLE ROW LEVEL SECURITY;`;
}

function fixFor(faulty: Relation[], urlName: string): string {
  const owners = list(faulty.map(({ owner }) => owner));
  const pending = faulty.filter((relation) => protections(relation).length > 0);
  if (pending.some(({ mayAlter }) => !mayAlter))
    return `Run \`zaxy pg status\` once with the tables' owner, ${owners}, as the user in ${urlName}. That protects them, and other users keep their access.`;
  const steps = faulty.map((relation) =>
    relation.canBeSecured && !relation.isSecured
      ? relation.isConfigured && turnOn(relation)
      : `REVOKE ALL ON ${relation.name} FROM ${list(intruders(relation))}, PUBLIC;`,
  );
  if (steps.every(Boolean)) return `As ${owners}, run: ${steps.join(' ')}`;
  return 'Zaxy could not change them just now. Run this again when no backup or long transaction is using them, on a server that takes writes.';
}

/** What is open to the visitors of a data API, or would be if the database got one. */
export function exposureRisks(relations: Relation[], urlName: string): Risk[] {
  const open = relations.filter((relation) => intruders(relation).length > 0);
  const unsecured = relations.filter(({ canBeSecured, isSecured }) => canBeSecured && !isSecured);
  const names = (some: Relation[]): string => list(some.map(({ name }) => name));
  if (open.length > 0) {
    const message = `Visitors of the database's API (${list(open.flatMap(intruders))}) can read or change ${names(open)}.`;
    return [{ status: 'error', message, fix: fixFor(open, urlName) }];
  }
  if (unsecured.length === 0) return [];
  const message = `Row-level security is off for ${names(unsecured)}.`;
  return [{ status: 'warning', message, fix: fixFor(unsecured, urlName) }];
}
