import type { ProjectionStore } from '@zaxy/projection';
import type { Connection } from './connection.js';
import { setUpSchema } from './schema.js';
import { emptyScope, readCursor, statusOf } from './scopes.js';
import { findExact, history, searchKeyword, searchVector } from './search.js';
import { traverse } from './traverse.js';
import { writeBatch, writeVectors } from './write.js';

export function storeOn(connection: Connection): ProjectionStore {
  const { read } = connection;
  return {
    setUp: () => setUpSchema(connection),
    cursor: (scope) => readCursor(read, scope),
    apply: (scope, batch) => connection.write((cypher) => writeBatch(cypher, scope, batch)),
    applyVectors: (scope, batch) =>
      connection.write((cypher) => writeVectors(cypher, scope, batch)),
    findExact: (scope, search) => findExact(read, scope, search),
    searchKeyword: (scope, search) => searchKeyword(read, scope, search),
    searchVector: (scope, search) => searchVector(read, scope, search),
    traverse: (scope, traversal) => traverse(read, scope, traversal),
    history: (scope, entityId) => history(read, scope, entityId),
    status: (scope) => statusOf(read, scope),
    reset: (scope) => emptyScope(connection, scope),
    close: () => connection.close(),
  };
}
