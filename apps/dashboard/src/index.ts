export type { Answers } from './routes/answer.js';
export type { Overview } from './routes/state.js';
export { startDashboard } from './server.js';
export type { Dashboard, DashboardOptions } from './server.js';
