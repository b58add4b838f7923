import type { Listener, RecallRequest, Transcript } from '@zaxy/agents';
import type { Packet } from '@zaxy/capture';
import type { Checkout, ContextItem, Ref } from '@zaxy/checkout';
import { toRecord, type EventDraft, type EventRecord } from '@zaxy/eventloom';
import type { Need } from '@zaxy/lessons';
import { ownPrefix, unprefixed, whereCited, withPrefix } from './context/cited.js';
import type { Browse } from './browse/browse.js';
import type { SessionContext } from './context/context.js';
import { questionAttributes, tracedCall } from './context/tracing.js';
import type { ForgetRequest, Forgotten } from './erasure/forget.js';
import {
  neighbourhood,
  type Neighbourhood,
  type NeighbourhoodTarget,
} from './graph/neighbourhood.js';
import { recentFacts, type RecentFacts, type RecentFactsOptions } from './graph/recent-facts.js';
import {
  dropGraph,
  reproject,
  type Reprojected,
  type ReprojectOptions,
} from './graph/reproject.js';
import { graphStatus, type GraphStatus } from './graph/status.js';
import { capabilities, type Capabilities } from './health/capabilities.js';
import type { Check } from './health/check.js';
import { doctor, type Diagnosis } from './health/doctor.js';
import { sessionStatus, type SessionStatus } from './health/session-status.js';
import { usage, type Usage } from './health/usage.js';
import { blame, type Blame, type BlameOptions } from './history/blame.js';
import { diff, type Diff, type DiffOptions } from './history/diff.js';
import type { LogEntry } from './history/entry.js';
import { follow, log, type FollowOptions, type LogOptions, type LogPage } from './history/log.js';
import { readRefs, setRef, type RefOptions } from './history/refs.js';
import { replay, type Replay } from './history/replay.js';
import { resolveCitation } from './history/resolve-citation.js';
import { show, type Shown, type ShowOptions } from './history/show.js';
import { verify, type SessionVerification } from './history/verify.js';
import type { ImportOptions, ImportReport } from './import/import.js';
import type { FileReport } from './import/report.js';
import type { Lessons } from './learning/lessons.js';
import type { Reflection, ReflectOptions } from './learning/reflect.js';
import type { LessonSettled } from './learning/settle.js';
import { Notes } from './notes/notes.js';
import type { Repaired, RepairOptions } from './repair/repair.js';
import { atNeed } from './recall/at-need.js';
import { bootstrap, type Bootstrap, type BootstrapOptions } from './recall/bootstrap.js';
import { checkout, type CheckoutOptions } from './recall/checkout.js';
import { recall } from './recall/for-hooks.js';
import {
  query,
  verbatim,
  type QueryOptions,
  type QueryResult,
  type VerbatimItem,
} from './recall/query.js';
import { adopt, type Adoption } from './record/adopt.js';
import { append, appendAll, type Appended } from './record/append.js';
import { feedback, type FeedbackRecorded, type FeedbackRequest } from './record/feedback.js';
import { initialise } from './record/initialise.js';
import { invalidate, type Invalidated, type InvalidateRequest } from './record/invalidate.js';
import type { Target } from './record/target.js';
import { withhold, type Withheld } from './record/withhold.js';
import { onTarget } from './record/on-target.js';
import type { Embedded, EmbedOptions } from './semantic/embed.js';
import type { AutoSync } from './sync/remotes.js';
import type { Synced, SyncOptions } from './sync/result.js';
import type { TrustWithdrawn } from './sync/trust.js';
import { exportBundle, type Bundle } from './transfer/export-bundle.js';
import { exportFacts, type FactExport } from './transfer/export-facts.js';

/** One log and all that is derived from it. Get one from `Memory.session`. */
export class Session {
  /** `conversation` is where the user's turns are, against which quotes are checked. */
  constructor(
    private readonly context: SessionContext,
    private readonly conversation = context,
  ) {}

  get id(): string {
    return this.context.id;
  }

  get notes(): Notes {
    return new Notes(this.context);
  }

  /** The user's personal memory. What is appended to it may quote this session's turns. */
  async personal(): Promise<Session> {
    return new Session(await this.context.services.workspaces.personal(), this.conversation);
  }

  /** @internal */
  async browse(): Promise<Browse> {
    return new (await import('./browse/browse.js')).Browse(this.context);
  }

  /** Resolves once the event is durable. */
  append(draft: EventDraft): Promise<Appended> {
    return tracedCall(
      this.context,
      'memory_append',
      () => this.cited(append(this.context, draft, this.conversation)),
      (stored) => (stored ? { event_type: draft.type, actor: draft.actor, seq: stored.seq } : {}),
    );
  }

  /** Stores the events with one sync, and resolves to their citations. */
  appendAll(drafts: readonly EventDraft[]): Promise<string[]> {
    return tracedCall(
      this.context,
      'memory_append',
      () => this.cited(appendAll(this.context, drafts, this.conversation)),
      (stored) => ({ events: stored?.length }),
    );
  }

  /** @internal Records a call to an OpenAI-compatible API as `llm.packet.completed`. */
  async recordPacket(packet: Packet): Promise<Appended> {
    const { capturePacket } = await import('@zaxy/capture');
    return this.append(capturePacket(packet));
  }

  async import(paths: readonly string[], options?: ImportOptions): Promise<ImportReport> {
    const { importPaths } = await import('./import/import.js');
    return importPaths(this.context, paths, options);
  }

  /** @internal How many of an agent's own notes are new or edited. */
  async countAgentNotes(): Promise<number> {
    return (await import('./import/agent-notes.js')).countAgentNotes(this.context);
  }

  /** @internal Imports the notes that an agent wrote for itself about this project. */
  async importAgentNotes(): Promise<ImportReport> {
    return (await import('./import/agent-notes.js')).importAgentNotes(this.context);
  }

  /** @internal How many commits `import` would add. */
  async countNewCommits(): Promise<number> {
    return (await import('./import/commits.js')).countNewCommits(this.context);
  }

  /** The whole log, in a form that `import` verifies and restores. */
  exportBundle(): Promise<Bundle> {
    return exportBundle(this.context);
  }

  /** The current facts, as data and as Markdown. */
  exportFacts(): Promise<FactExport> {
    return exportFacts(this.context);
  }

  /** @internal Records what agent transcripts have gained since they were last read, while `isWanted`. */
  async followTranscripts(
    transcripts: readonly Transcript[],
    isWanted?: () => boolean,
  ): Promise<FileReport[]> {
    if (transcripts.length === 0) return [];
    const { followTranscripts } = await import('./import/follow-transcripts.js');
    return followTranscripts(this.context, transcripts, isWanted);
  }

  /** @internal Records those of a transcript's events that the log does not have yet. */
  async recordCaptured(drafts: readonly EventDraft[]): Promise<void> {
    return (await import('./import/record-captured.js')).recordCaptured(this.context, drafts);
  }

  /** @internal What a hook puts before the model at a start or a prompt. Empty when nothing is worth it. */
  recall(request: RecallRequest): Promise<string> {
    return recall(this.context, request);
  }

  /** @internal The same after a tool call. */
  help(need: Need & Listener): Promise<string> {
    return atNeed(this.context, need);
  }

  /** @internal The warnings that no result has carried yet. */
  takeWarnings(): string[] {
    return this.context.takeNotices();
  }

  /** When memory was last written and read, and what is amiss with that. */
  usage(): Promise<Usage> {
    return usage(this.context);
  }

  invalidate(request: InvalidateRequest): Promise<Invalidated> {
    return onTarget(this.context, request, invalidate);
  }

  /** Erases content and its copies for good. The chain still verifies, and shows the erasure. */
  async forget(request: ForgetRequest): Promise<Forgotten> {
    return (await import('./forget-cited.js')).forgetCited(this.context, request);
  }

  feedback(request: FeedbackRequest): Promise<FeedbackRecorded> {
    return onTarget(this.context, request, feedback);
  }

  /** A small, current, cited prompt, and a verdict on whether it answers the question. */
  checkout(question: string, options?: CheckoutOptions): Promise<Checkout> {
    return tracedCall(
      this.context,
      'memory_checkout',
      () => checkout(this.context, question, options),
      (result) => ({
        ...questionAttributes(question, options),
        answerability: result?.quality.answerability,
        prompt_tokens: result?.diagnostics.prompt_tokens,
        degraded_lanes: result?.diagnostics.degraded_lanes.join(),
      }),
    );
  }

  query(text: string, options?: QueryOptions): Promise<QueryResult<ContextItem>> {
    return tracedCall(
      this.context,
      'memory_query',
      () => query(this.context, text, options),
      (result) => ({ ...questionAttributes(text, options), results: result?.items.length }),
    );
  }

  verbatim(text: string, options?: QueryOptions): Promise<QueryResult<VerbatimItem>> {
    return tracedCall(
      this.context,
      'memory_verbatim',
      () => verbatim(this.context, text, options),
      (result) => ({ ...questionAttributes(text, options), results: result?.items.length }),
    );
  }

  bootstrap(options?: BootstrapOptions): Promise<Bootstrap> {
    return bootstrap(this.context, options);
  }

  /** What the log teaches: commands that work, traps with their fixes, and the user's habits. */
  async lessons(): Promise<Lessons> {
    return (await import('./learning/lessons.js')).lessons(this.context);
  }

  /** Makes a lesson a standing rule, in its own words or in `wording`. */
  async acceptLesson(id: string, wording?: string): Promise<LessonSettled> {
    const { acceptLesson } = await import('./learning/settle.js');
    return whereCited(this.context, [id], (there) => acceptLesson(there, unprefixed(id), wording));
  }

  async dismissLesson(id: string): Promise<LessonSettled> {
    return this.cited((await import('./learning/settle.js')).dismissLesson(this.context, id));
  }

  /** A page of the human turns that no reflection has covered, for a model to draw rules from. */
  async reflect(options?: ReflectOptions): Promise<Reflection> {
    return (await import('./learning/reflect.js')).reflect(this.context, options);
  }

  /** The event that a citation names. */
  resolve(citation: string): Promise<EventRecord> {
    return whereCited(this.context, [citation], async (there) =>
      toRecord(await resolveCitation(there, unprefixed(citation))),
    );
  }

  /** That event, whether its seal holds, and the conversation around it. */
  show(citation: string, options?: ShowOptions): Promise<Shown> {
    return whereCited(this.context, [citation], (there) =>
      show(there, unprefixed(citation), options),
    );
  }

  /** A page of events, newest first. */
  log(options?: LogOptions): Promise<LogPage> {
    return this.cited(log(this.context, options));
  }

  async *follow(options: FollowOptions): AsyncIterable<LogEntry> {
    for await (const entry of follow(this.context, options))
      yield withPrefix(entry, ownPrefix(this.context));
  }

  diff(options?: DiffOptions): Promise<Diff> {
    return this.cited(diff(this.context, options));
  }

  /** Every version of a fact, by its name or a citation. */
  blame(name: string, options?: BlameOptions): Promise<Blame> {
    return whereCited(this.context, [name], (there) => blame(there, unprefixed(name), options));
  }

  setRef(name: string, options?: RefOptions): Promise<Ref> {
    return setRef(this.context, name, options);
  }

  refs(): Promise<Ref[]> {
    return this.context.read((ledger) => readRefs(this.context, ledger));
  }

  replay(fromSeq?: number): Promise<Replay> {
    return replay(this.context, fromSeq);
  }

  /** Rejoins a log that a git merge or a file-sync tool has forked. Citations still resolve. */
  async repair(options?: RepairOptions): Promise<Repaired> {
    const { repair } = await import('./repair/repair.js');
    return repair(this.context, options);
  }

  /** Takes what trusted replicas have published on a git remote, and publishes this one's records. */
  async sync(options?: SyncOptions): Promise<Synced> {
    return this.cited((await import('./sync/sync.js')).sync(this.context, options));
  }

  /** Hides what came from a replica, here only. */
  async withdrawTrust(replica: string): Promise<TrustWithdrawn> {
    return (await import('./sync/trust.js')).withdrawTrust(this.context, replica);
  }

  /** Whether hooks sync with a remote when a conversation starts and ends. */
  async setAutoSync(auto: boolean, remote?: string): Promise<AutoSync[]> {
    return (await import('./sync/remotes.js')).setAutoSync(this.context, auto, remote);
  }

  /** @internal What those hooks start. */
  async syncInBackground(): Promise<void> {
    return (await import('./sync/background.js')).syncInBackground(this.context);
  }

  /** @internal How many replicas `origin` has, if this session has never synced. */
  async countUnseenReplicas(): Promise<number> {
    return (await import('./sync/remotes.js')).countUnseenReplicas(this.context);
  }

  /** Keeps a fact out of every sync. If it was shared, the next sync takes it back. */
  markPrivate(target: Target): Promise<Withheld> {
    return onTarget(this.context, target, withhold);
  }

  verify(): Promise<SessionVerification> {
    return verify(this.context);
  }

  /** A fact's surroundings in the graph, over all of time. */
  neighbourhood(target: NeighbourhoodTarget): Promise<Neighbourhood> {
    return neighbourhood(this.context, target);
  }

  recentFacts(options?: RecentFactsOptions): Promise<RecentFacts> {
    return recentFacts(this.context, options);
  }

  reproject(options?: ReprojectOptions): Promise<Reprojected> {
    return reproject(this.context, options);
  }

  /** @internal Removes this session's graph from the backend. The next read builds it again from the log. */
  dropGraph(): Promise<void> {
    return dropGraph(this.context);
  }

  /** Embeds every passage that has no vector yet. Safe to stop, and to run in several processes. */
  async embed(options?: EmbedOptions): Promise<Embedded> {
    return (await import('./semantic/embed.js')).embed(this.context, options);
  }

  /** @internal Records that `zaxy init` ran. Resolves to whether the memory is new. */
  initialise(): Promise<boolean> {
    return initialise(this.context);
  }

  /** @internal Takes what git brings to the workspace's logs as the user's own. */
  adopt(dryRun: boolean): Promise<Adoption> {
    return adopt(this.context, dryRun);
  }

  /** @internal Set while the log has events that came with a clone and are not adopted. */
  cloneWarning(): string | undefined {
    return this.context.trust.notice();
  }

  status(): Promise<SessionStatus> {
    return sessionStatus(this.context);
  }

  graphStatus(): Promise<GraphStatus> {
    return graphStatus(this.context);
  }

  capabilities(currentTask?: string): Promise<Capabilities> {
    return capabilities(this.context, currentTask);
  }

  doctor(extraChecks?: readonly Check[]): Promise<Diagnosis> {
    return doctor(this.context, extraChecks);
  }

  private async cited<T>(result: Promise<T>): Promise<T> {
    return withPrefix(await result, ownPrefix(this.context));
  }
}
