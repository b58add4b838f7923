export { createLogRepository, databaseStatus } from './repository.js';
export type { LogDatabaseStatus, LogRepositoryOptions } from './repository.js';
export { risks } from './risks.js';
