export type { Answers, Overview } from './routes/answers.js';
export { startDashboard } from './server.js';
export type { Dashboard, DashboardOptions } from './server.js';
