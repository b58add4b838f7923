import type { Scope, StoreCursor, StoreStatus } from '@zaxy/projection';
import type { Connection, Cypher } from './connection.js';
import { keyOf, SCOPED_LABELS } from './schema.js';

const DELETED_AT_ONCE = 5000n;
/** The hash of no event: whoever finds a scope half emptied takes it for stale, and empties it. */
const BEING_EMPTIED = 'being emptied';

const CURSOR = 'CASE WHEN s.hash IS NOT NULL THEN s {.seq, .hash, .epoch} END AS cursor';

interface CursorRow {
  cursor: StoreCursor | null;
}

export async function readCursor(cypher: Cypher, { id }: Scope): Promise<StoreCursor | null> {
  const [row] = await cypher<CursorRow>(`MATCH (s:ZaxyScope {id: $id}) RETURN ${CURSOR}`, { id });
  return row?.cursor ?? null;
}

/** Keeps other writers out until the transaction ends. Reading alone would take no lock. */
export async function lockCursor(cypher: Cypher, scope: Scope): Promise<StoreCursor | null> {
  const [row] = await cypher<CursorRow>(
    `MERGE (s:ZaxyScope {id: $id}) SET s.session = $session, s.lock = true REMOVE s.lock
     RETURN ${CURSOR}`,
    { id: scope.id, session: scope.session },
  );
  return row?.cursor ?? null;
}

export async function moveCursor(
  cypher: Cypher,
  { id }: Scope,
  cursor: StoreCursor | null,
): Promise<void> {
  await cypher(
    'MATCH (s:ZaxyScope {id: $id}) SET s.seq = toInteger($seq), s.hash = $hash, s.epoch = $epoch',
    {
      id,
      ...(cursor ?? { seq: null, hash: null, epoch: null }),
    },
  );
}

async function deleteSome(cypher: Cypher, scope: Scope): Promise<boolean> {
  for (const label of SCOPED_LABELS) {
    const [row] = await cypher<{ deleted: number }>(
      `MATCH (n:${label}) WHERE n.key STARTS WITH $prefix WITH n LIMIT $most
       DETACH DELETE n RETURN count(*) AS deleted`,
      { prefix: keyOf(scope), most: DELETED_AT_ONCE },
    );
    if (row?.deleted) return true;
  }
  return false;
}

/** In many transactions, since one would have to fit in the server's heap. */
export async function emptyScope(connection: Connection, scope: Scope): Promise<void> {
  await connection.write(async (cypher) => {
    const cursor = await lockCursor(cypher, scope);
    if (cursor) await moveCursor(cypher, scope, { ...cursor, hash: BEING_EMPTIED });
  });
  const step = async (cypher: Cypher): Promise<boolean> => {
    // Another process may have finished the job, and begun to fill the scope again.
    if ((await lockCursor(cypher, scope))?.hash !== BEING_EMPTIED) return false;
    if (await deleteSome(cypher, scope)) return true;
    await moveCursor(cypher, scope, null);
    return false;
  };
  while (await connection.write(step));
}

export async function statusOf(cypher: Cypher, scope: Scope): Promise<StoreStatus> {
  const within = 'WHERE n.key STARTS WITH $prefix';
  const [row] = await cypher<Omit<StoreStatus, 'missingLinks'> & { links: number }>(
    `OPTIONAL MATCH (s:ZaxyScope {id: $id})
     RETURN ${CURSOR},
       COUNT { MATCH (n:ZaxyEvent) ${within} } AS events,
       COUNT { MATCH (n:ZaxyFact) ${within} } AS facts,
       COUNT { MATCH (n:ZaxyEntity)-[:RELATES]->() ${within} } AS relations,
       COUNT { MATCH (n:ZaxyEvent)-[:PREVIOUS_EVENT]->(p) ${within} AND p.hash = n.prev_hash } AS links,
       COLLECT { MATCH (n:ZaxyModel) ${within} RETURN {model: n.name, throughSeq: n.through_seq} } AS vectors`,
    { id: scope.id, prefix: keyOf(scope) },
  );
  const { links, ...status } = row as NonNullable<typeof row>;
  return { ...status, missingLinks: Math.max(0, status.events - 1) - links };
}
