import { ZaxyError } from '@zaxy/eventloom';
import type { ProjectionStore } from '@zaxy/projection';
import { BACKEND_NAMES, BUILTIN, EMBEDDED, loadIfInstalled, loadStore } from '@zaxy/workspace';
import { storePackageOf, toBackendName, type Settings } from '@zaxy/workspace';

/** The store that the user picked. It is loaded and set up on first use, and again after a failure. */
export class Backend {
  private opening: Promise<ProjectionStore | undefined> | undefined;
  private store: ProjectionStore | undefined;
  private chosen: string | undefined;

  constructor(private readonly settings: Settings) {
    this.chosen = toBackendName(settings.get('PROJECTION_BACKEND'));
  }

  /** Opens no store. */
  async name(): Promise<string> {
    // A package that is installed but broken is still the choice; opening it reports the cause.
    const installed = (): Promise<unknown> =>
      loadIfInstalled(storePackageOf(EMBEDDED)).catch(() => true);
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
    const { createStore } = await loadStore(this.settings, name);
    if (typeof createStore !== 'function') {
      const message = `${storePackageOf(name)} exports no createStore function.`;
      throw new ZaxyError('package_broken', message, {
        remediation: `Set PROJECTION_BACKEND to ${BACKEND_NAMES.join(', ')} or a store package.`,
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
