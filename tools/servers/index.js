export { makeCertificates } from './certificates.js';
export { freePort } from './server.js';
export { ownPgBouncer, ownServer, sharedServer } from './shared.js';
