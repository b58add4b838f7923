import type { loadBundle as load } from './load.js';

/** What `loadBundle` lends a bundle, in which `import()` cannot reach outside. */
declare const bundleHost: {
  importPackage: (name: string) => Promise<unknown>;
  loadBundle: typeof load;
};

export const { importPackage, loadBundle } = bundleHost;
