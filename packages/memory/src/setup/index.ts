// What the `zaxy` command needs to connect a project to its agents. It is apart from the main entry
// so that other commands need not load it.
export { clientChecks, clientStatus, connect, uninstall, wholeConnections } from '@zaxy/agents';
export { startWatcher, stopWatcher, TranscriptFinder, watch, watcherStatus } from '@zaxy/agents';
export type { Change, Client, ClientStatus, Connected, HookScope } from '@zaxy/agents';
export type { WatcherStatus } from '@zaxy/agents';
export { findProject, registrationPath, toDomain, workspaceAt } from '@zaxy/workspace';
export { serverSettings, startServer } from '@zaxy/workspace';
export type { Registration } from '@zaxy/workspace';
