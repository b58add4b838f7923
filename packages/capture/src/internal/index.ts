// For Zaxy's own packages. Any release may change or remove these.
export type { HistoryDatabase, Query } from '../clients/database.js';
export type { ClientPlugin, McpByCommand } from '../clients/descriptor.js';
export { additionFile } from '../config/addition-file.js';
export type { AdditionFile } from '../config/addition-file.js';
export { HARMLESS_TOOLS } from '../config/additions.js';
export { HOOK_LABEL } from '../config/hook-entry.js';
export { posixCommand } from '../config/shell.js';
export { otherRecordId } from '../events/origin.js';
export { Project } from '../events/project.js';
export { wholeOf, wholesOf } from '../events/rule.js';
export { CURSOR_VERSION } from '../follow.js';
export { escapesHooks } from '../hooks/coverage.js';
export { ruleNote } from '../hooks/rule-note.js';
export { handlersIn } from '../registry/client-files.js';
export { clientOf, CLIENTS, hooksOf, mcpFormatOf } from '../registry/clients.js';
export type { AgentClient, ClientId } from '../registry/clients.js';
