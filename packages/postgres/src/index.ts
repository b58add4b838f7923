export type { Sql } from './connection.js';
export { Database } from './database.js';
export type { DatabaseOptions, TransactionOptions } from './database.js';
export { sqlStateOf } from './failure.js';
export type { Schema } from './migrate.js';
export { serverStatus } from './server.js';
export type { ServerStatus } from './server.js';
export type { SettingReader } from './setting-reader.js';
