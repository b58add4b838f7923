import type * as Entry from '../hook/entry.js';
import { loadBundle } from '../bundles/load.js';

/** The plugin and older versions' launchers load this file, so its name and exports must stay. */
export const { run, pluginServes } = loadBundle('hook') as typeof Entry;

/** Tells a launcher that this is later than version 0.1. */
export const findsProjectAsLauncher = true;
