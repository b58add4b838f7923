import type * as Entry from '../hook/entry.js';
import { loadBundle } from '../bundles/load.js';

/** Launchers that older versions installed load this file, so its name and export must stay. */
export const { run } = loadBundle('hook') as typeof Entry;

/** Tells a launcher that this is later than version 0.1. */
export const findsProjectAsLauncher = true;
