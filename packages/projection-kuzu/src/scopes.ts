import type { Scope, StoreCursor, StoreStatus } from '@zaxy/projection';
import type { Connection } from './connection.js';
import { SCOPED, type StoredScope } from './schema.js';

export function findScope(connection: Connection, { id }: Scope): StoredScope | undefined {
  const [row] = connection.rows<StoreCursor & { number: number }>(
    `MATCH (s:Scope {id: $id})
     RETURN s.number AS number, s.seq AS seq, s.hash AS hash, s.epoch AS epoch`,
    { id },
  );
  if (!row?.seq) return undefined;
  const { number, ...cursor } = row;
  return { number, cursor };
}

function count(connection: Connection, match: string, values?: Record<string, unknown>): number {
  return connection.rows<{ n: number }>(`${match} RETURN count(*) AS n`, values)[0]?.n ?? 0;
}

export function unusedScopeNumber(connection: Connection): number {
  const [row] = connection.rows<{ n: number | null }>('MATCH (s:Scope) RETURN max(s.number) AS n');
  return (row?.n ?? 0) + 1;
}

export function saveScope(
  connection: Connection,
  { id, session }: Scope,
  { number, cursor }: StoredScope,
): void {
  connection.run(
    `MERGE (s:Scope {id: $id})
     SET s.number = $number, s.session = $session, s.seq = $seq, s.hash = $hash, s.epoch = $epoch`,
    { id, session, number, seq: cursor.seq, hash: cursor.hash, epoch: cursor.epoch },
  );
}

export function holdsOtherScopes(connection: Connection, { id }: Scope): boolean {
  return count(connection, 'MATCH (s:Scope) WHERE s.id <> $id AND s.seq > 0', { id }) > 0;
}

/** The scope's own row stays, so that its number, and with it its keys, are not used again. */
export function emptyScope(connection: Connection, scope: Scope): void {
  const stored = findScope(connection, scope);
  if (!stored) return;
  connection.transaction(() => {
    for (const { name } of SCOPED) {
      connection.run(`MATCH (n:${name}) WHERE n.scope = $scope DETACH DELETE n`, {
        scope: stored.number,
      });
    }
    saveScope(connection, scope, { ...stored, cursor: { seq: 0, hash: '', epoch: '' } });
  });
}

export function statusOf(connection: Connection, stored: StoredScope | undefined): StoreStatus {
  const values = { scope: stored?.number ?? 0 };
  const total = (pattern: string): number =>
    count(connection, `MATCH ${pattern} WHERE n.scope = $scope`, values);
  const events = total('(n:Event)');
  return {
    cursor: stored?.cursor ?? null,
    events,
    facts: total('(n:Fact)'),
    relations: total('(n:Entity)-[:RELATES]->()'),
    missingLinks: Math.max(0, events - 1) - total('(n:Event)-[:NEXT_EVENT]->()'),
    vectors: connection.rows(
      'MATCH (m:Model) WHERE m.scope = $scope RETURN m.name AS model, m.through_seq AS throughSeq',
      values,
    ),
  };
}
