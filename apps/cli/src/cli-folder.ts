import { dirname } from 'node:path';

/** The folder of this package. All of the bundle is in its `dist`. */
export const CLI_FOLDER = dirname(import.meta.dirname);
