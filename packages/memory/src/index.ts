export { HOOK_CLIENTS, HOOK_TRIGGERS, MCP_CLIENTS } from '@zaxy/capture';
export type { HookClient, HookEventFlags, McpClient, Packet } from '@zaxy/capture';
export { countTokens } from '@zaxy/checkout';
export type { Checkout, CheckoutDetail, ContextItem, Ref } from '@zaxy/checkout';
export { ZaxyError } from '@zaxy/eventloom';
export type { ErrorCode, EventDraft, EventRecord } from '@zaxy/eventloom';
export type { Embedder, Reranker } from '@zaxy/retrieval';
export { assertSafeToServe, isLocalHost, isProduction } from '@zaxy/workspace';
export type { Finding, Settings } from '@zaxy/workspace';
export type { PostgresLog, PostgresServer, PostgresStatus, PostgresStore } from '@zaxy/workspace';
export type { TokenInfo, TokenRequest, Tokens } from './access/access-tokens.js';
export type { Progress } from './base/progress.js';
export type { ForgetRequest, Forgotten, ForgottenEvent } from './erasure/forget.js';
export type { RejoinedEvent, Repaired, RepairOptions } from './repair/repair.js';
export type { GraphEdge, GraphNode, Neighbourhood } from './graph/neighbourhood.js';
export type { NeighbourhoodTarget } from './graph/neighbourhood.js';
export type { RecentFact, RecentFactsOptions } from './graph/recent-facts.js';
export type { RecentFacts, RecentList } from './graph/recent-facts.js';
export type { Reprojected, ReprojectOptions } from './graph/reproject.js';
export type { GraphStatus } from './graph/status.js';
export type { GraphVersion, Span } from './graph/versions.js';
export type { Capabilities } from './health/capabilities.js';
export type { Check } from './health/check.js';
export type { Diagnosis } from './health/doctor.js';
export type { SessionStatus } from './health/session-status.js';
export type { Usage } from './health/usage.js';
export type { Blame, BlameOptions } from './history/blame.js';
export type { Diff, DiffOptions } from './history/diff.js';
export type { LogEntry } from './history/entry.js';
export type { FollowOptions, LogFilter, LogOptions, LogPage } from './history/log.js';
export type { RefOptions } from './history/refs.js';
export type { Replay } from './history/replay.js';
export type { Neighbour, Shown, ShowOptions } from './history/show.js';
export type { SessionVerification } from './history/verify.js';
export type { FactVersion } from './history/versions.js';
export type { ImportOptions, ImportReport } from './import/import.js';
export type { FileReport } from './import/report.js';
export type { Lesson, Lessons } from './learning/lessons.js';
export type { Reflection, ReflectionTurn, ReflectOptions } from './learning/reflect.js';
export type { LessonSettled } from './learning/settle.js';
export { Memory } from './memory.js';
export type { MemoryOptions, WorkspaceStatus } from './memory.js';
export type { Notes } from './notes/notes.js';
export type { ListedNote, Note, NoteList } from './notes/read.js';
export type { FoundNote, NoteSearch, NoteSearchOptions } from './notes/search.js';
export type { NoteDraft, NoteWritten } from './notes/write.js';
export type { Bootstrap, BootstrapOptions } from './recall/bootstrap.js';
export type { CheckoutOptions } from './recall/checkout.js';
export type { QueryOptions, QueryResult, VerbatimItem } from './recall/query.js';
export type { Appended } from './record/append.js';
export { FEEDBACK_KINDS } from './record/feedback.js';
export type { FeedbackRecorded, FeedbackRequest } from './record/feedback.js';
export type { Invalidated, InvalidateRequest } from './record/invalidate.js';
export type { Embedded, EmbedOptions } from './semantic/embed.js';
export type { Session } from './session.js';
export { sessionOfBundle } from './transfer/bundle-format.js';
export type { BundleHeader } from './transfer/bundle-format.js';
export type { CopyResult } from './transfer/copy-log.js';
export type { Bundle } from './transfer/export-bundle.js';
export type { ExportedFact, FactExport } from './transfer/export-facts.js';

// These serve Zaxy's own apps. They stay for programs that already use them.
export {
  /** @deprecated Meant for Zaxy's own apps. */
  HookRun,
} from '@zaxy/agents';
export {
  /** @deprecated Meant for Zaxy's own apps. */
  loadOptional,
} from '@zaxy/workspace';
export {
  /** @deprecated Meant for Zaxy's own apps. */
  productionDoctor,
} from './production-doctor.js';
export {
  /** @deprecated Meant for Zaxy's own apps. */
  FACTOR_SIGNALS,
} from './recall/factor-signals.js';
export {
  /** @deprecated Meant for Zaxy's own apps. */
  onlyRetires,
} from './record/only-retires.js';
export type { Conflict } from './history/conflicts.js';
export type { Withheld } from './record/withhold.js';
export type { AutoSync } from './sync/remotes.js';
export type { Departures, ListedEvent, ReplicaStatus, Synced, SyncOptions } from './sync/result.js';
export type { TrustWithdrawn } from './sync/trust.js';
