export { createServer } from './server.js';
export type { ServerOptions } from './service.js';
export { serveStdio } from './stdio.js';
