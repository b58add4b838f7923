// For Zaxy's own packages. Any release may change or remove these.
export { postgresRisks } from '../risks.js';
export { createProtected } from '../protect.js';
