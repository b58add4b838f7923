export { createServer } from './server.js';
export type { ServerOptions } from './server.js';
export { serveStdio } from './stdio.js';
