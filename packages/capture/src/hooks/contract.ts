import type { EventDraft, JsonObject } from '@zaxy/eventloom';
import type { CaptureOptions } from '../contract.js';
import type { Origin } from '../events/origin.js';
import type { ToolCalls } from '../events/tool-call.js';

/** What the caller knows and a hook's payload does not. */
export interface HookContext extends CaptureOptions {
  /** Unique to this run, such as a random UUID. It names the events that have no native id. */
  invocationId: string;
  /** ISO 8601. */
  observedAt?: string;
  gitBranch?: string;
  gitCommit?: string;
}

export interface ToolUse {
  id: string;
  name: string;
  payload: JsonObject;
  calls: ToolCalls;
  origin: Origin;
}

export interface HookDrafts {
  drafts: EventDraft[];
  /** Poorer copies of events that the transcript will hold. Append them if it cannot be read. */
  fallbackDrafts?: EventDraft[];
}

/** What differs between the clients' hooks. */
export interface HookDialect {
  source: string;
  toolDrafts(use: ToolUse): HookDrafts;
  /** The size of injected text in the client's own measure, in which it allows 10,000. */
  sizeOf(text: string): number;
}
