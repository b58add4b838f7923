export { makeCertificates } from './certificates.js';
export { freePort } from './server.js';
export { ownServer, sharedServer } from './shared.js';
