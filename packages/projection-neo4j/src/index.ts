import type { ProjectionStore, StoreContext } from '@zaxy/projection';
import { Connection } from './connection.js';
import { readSettings } from './settings.js';
import { storeOn } from './store.js';

export { devServer, risks, settings } from './declaration.js';

/** Checks the `NEO4J_*` settings. Connects on first use. */
export function createStore(context: StoreContext): ProjectionStore {
  return storeOn(new Connection(readSettings(context)));
}
