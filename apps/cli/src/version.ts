/** Set by the bundler, from the manifest. */
declare const ZAXY_VERSION: string;

export const VERSION = ZAXY_VERSION;
