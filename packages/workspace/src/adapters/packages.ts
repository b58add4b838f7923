import { createRequire } from 'node:module';
import type { LogRepository } from '@zaxy/eventloom';
import type { StoreDeclaration, StoreModule } from '@zaxy/projection';
import type { Settings } from '../settings/settings.js';
import { isPackageName, loadOptional } from '../util/optional-packages.js';

export const BUILTIN = 'builtin';
export const EMBEDDED = 'embedded';
export const DATABASE_LOG_PACKAGE = '@zaxy/eventloom-pg';

/** Any other value of `PROJECTION_BACKEND` is a package's own name. */
const SHORT_NAMES = new Map([
  [EMBEDDED, '@zaxy/projection-kuzu'],
  ['neo4j', '@zaxy/projection-neo4j'],
  ['pggraph', '@zaxy/projection-pggraph'],
]);

export const BACKEND_NAMES: readonly string[] = [BUILTIN, ...SHORT_NAMES.keys()];

export interface DatabaseLogModule extends Pick<StoreDeclaration, 'risks'> {
  createLogRepository: (options: { url: string; setting: Settings['get'] }) => LogRepository;
}

export const storePackageOf = (backend: string): string => SHORT_NAMES.get(backend) ?? backend;

export function toBackendName(stated: string | undefined): string | undefined {
  const name = stated?.toLowerCase();
  return name === 'kuzu' ? EMBEDDED : name;
}

/** The package of a backend that may have a server. The other two keep to the memory folder. */
export function serverPackageOf(stated: string | undefined): string | undefined {
  const name = storePackageOf(toBackendName(stated) ?? BUILTIN);
  return name === BUILTIN || name === storePackageOf(EMBEDDED) ? undefined : name;
}

/** Loads a backend's package, and has `settings` read what it declares as it declares it. */
export async function loadStore(
  settings: Settings,
  backend: string,
): Promise<Partial<StoreModule>> {
  const purpose = `PROJECTION_BACKEND=${backend}`;
  const store = await loadOptional<Partial<StoreModule>>(storePackageOf(backend), purpose);
  settings.declare(store.settings);
  return store;
}

/**
 * For released functions that cannot wait for `import()`. Undefined when the package cannot be
 * loaded this way, as before Node 22.12; opening it later reports any real fault.
 */
export function requireDeclaration(
  name: string,
  from: string = import.meta.url,
): StoreDeclaration | undefined {
  try {
    return isPackageName(name) ? (createRequire(from)(name) as StoreDeclaration) : undefined;
  } catch {
    return undefined;
  }
}
