import type { ProjectionStore, StoreContext } from '@zaxy/projection';
import { PgGraphStore } from './store.js';

export { devServer, risks, settings } from './declaration.js';
export { databaseStatus } from './status.js';
export type { StoreDatabaseStatus } from './status.js';

export function createStore({ setting }: StoreContext): ProjectionStore {
  return new PgGraphStore(setting);
}
