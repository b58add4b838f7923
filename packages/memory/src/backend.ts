import { ZaxyError } from '@zaxy/eventloom';
import type { ProjectionStore, StoreModule } from '@zaxy/projection';
import { loadIfInstalled, loadOptional } from './optional.js';
import type { Settings } from './settings/settings.js';

export const BUILTIN = 'builtin';
export const EMBEDDED = 'embedded';
const EMBEDDED_PACKAGE = '@zaxy/projection-kuzu';
const PACKAGES = new Map([
  [EMBEDDED, EMBEDDED_PACKAGE],
  ['neo4j', '@zaxy/projection-neo4j'],
  ['pggraph', '@zaxy/projection-pggraph'],
]);

/** The store that the user picked. It is loaded and set up on first use, and again after a failure. */
export class Backend {
  private opening: Promise<ProjectionStore | undefined> | undefined;
  private store: ProjectionStore | undefined;
  private chosen: string | undefined;

  constructor(private readonly settings: Settings) {
    const stated = settings.get('PROJECTION_BACKEND')?.toLowerCase();
    this.chosen = stated === 'kuzu' ? EMBEDDED : stated;
  }

  /** Opens no store. */
  async name(): Promise<string> {
    // A package that is installed but broken is still the choice; opening it reports the cause.
    const installed = (): Promise<unknown> => loadIfInstalled(EMBEDDED_PACKAGE).catch(() => true);
    return (this.chosen ??= (await installed()) ? EMBEDDED : BUILTIN);
  }

  /** Undefined for the built-in store, which is the ledger itself. */
  open(): Promise<ProjectionStore | undefined> {
    return (this.opening ??= this.load().catch((error: unknown) => {
      this.opening = undefined;
      throw error;
    }));
  }

  async close(): Promise<void> {
    await this.store?.close();
  }

  private async load(): Promise<ProjectionStore | undefined> {
    const name = await this.name();
    if (name === BUILTIN) return undefined;
    const packageName = PACKAGES.get(name) ?? name;
    const { createStore } = await loadOptional<Partial<StoreModule>>(
      packageName,
      `PROJECTION_BACKEND=${name}`,
    );
    if (typeof createStore !== 'function') {
      throw new ZaxyError('package_broken', `${packageName} exports no createStore function.`, {
        remediation:
          'Set PROJECTION_BACKEND to builtin, embedded, neo4j, pggraph or a store package.',
      });
    }
    this.store ??= await createStore({
      eventloomPath: this.settings.eventloomPath,
      setting: this.settings.get,
    });
    await this.store.setUp();
    return this.store;
  }
}
