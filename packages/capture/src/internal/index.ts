// For Zaxy's own packages. Any release may change or remove these.
export type { McpByCommand } from '../clients/descriptor.js';
export { otherRecordId } from '../events/origin.js';
export { Project } from '../events/project.js';
export { wholeOf, wholesOf } from '../events/rule.js';
export { CURSOR_VERSION } from '../follow.js';
export { commitDraft, commitRecordId } from '../git/commit.js';
export { escapesHooks } from '../hooks/coverage.js';
export { ruleNote } from '../hooks/rule-note.js';
export { clientOf, CLIENTS, hooksOf, mcpFormatOf } from '../registry/clients.js';
export type { AgentClient, ClientId } from '../registry/clients.js';
