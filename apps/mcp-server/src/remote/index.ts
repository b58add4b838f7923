export { jsonLog } from './log.js';
export type { Log } from './log.js';
export { listenRemote } from './listen.js';
export type { RemoteOptions, RemoteServer } from './listen.js';
export { assertExpectedSource } from './source.js';
export { sendError, startListening } from './http.js';
