export { createLogRepository } from './repository.js';
export type { LogRepositoryOptions } from './repository.js';
