import type { ProjectionStore, StoreContext } from '@zaxy/projection';
import { PgGraphStore } from './store.js';

export function createStore({ setting }: StoreContext): ProjectionStore {
  return new PgGraphStore(setting);
}
