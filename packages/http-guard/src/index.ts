export { bareHost, isExpectedHost, isLoopback } from './host.js';
export { isCrossSite, isExpectedOrigin } from './origin.js';
export { bearerToken, isSameSecret } from './token.js';
