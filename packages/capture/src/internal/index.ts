// For Zaxy's own packages. Any release may change or remove these.
export type { McpByCommand } from '../clients/descriptor.js';
export { claudeMemoryFolder, isClaudeNote } from '../clients/claude-code/memory-files.js';
export { otherRecordId } from '../events/origin.js';
export { Project } from '../events/project.js';
export { wholeOf, wholesOf } from '../events/rule.js';
export { CURSOR_VERSION } from '../follow.js';
export { commitDraft, commitRecordId } from '../git/commit.js';
export { escapesHooks } from '../hooks/coverage.js';
export { ruleNote } from '../hooks/rule-note.js';
export { isRecordFile } from '../import.js';
export { damagedArchive, refuseBomb } from '../input/archives.js';
export { isOtherKind } from '../input/unreadable.js';
export { clientOf, CLIENTS, hooksOf, mcpFormatOf } from '../registry/clients.js';
export type { AgentClient, ClientId } from '../registry/clients.js';
