// What the `zaxy` command needs to connect a project to its agents. It is apart from the main entry
// so that other commands need not load it.
export { clientChecks } from '../doctor/clients.js';
export { clientStatus } from '../health/clients.js';
export type { ClientStatus } from '../health/clients.js';
export { toDomain, workspaceAt } from '../settings/workspace.js';
export { TranscriptFinder } from '../watcher/discover.js';
export { watcherStatus } from '../watcher/status.js';
export type { WatcherStatus } from '../watcher/status.js';
export { startWatcher, stopWatcher, watch } from '../watcher/watcher.js';
export { connect } from './connect.js';
export type { Client, Connected } from './connect.js';
export type { HookScope } from './hooks.js';
export { serverSettings, startServer } from './infra.js';
export type { Change } from './plan.js';
export { findProject, registrationPath } from './project-id.js';
export type { Registration } from './project-id.js';
export { uninstall } from './uninstall.js';
