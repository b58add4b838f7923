import type { ProjectionStore, StoreContext } from '@zaxy/projection';
import { loadAddon } from './database/native.js';
import { KuzuStore } from './store.js';

/** Throws `package_broken` when Kuzu's binary cannot be loaded. Opens nothing yet. */
export function createStore(context: StoreContext): ProjectionStore {
  loadAddon();
  return new KuzuStore(context);
}
